"""The pages and dialogs, by what they deal with."""
