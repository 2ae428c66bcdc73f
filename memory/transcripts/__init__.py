"""The pages and calls for reading conversations, and searching what was said."""
