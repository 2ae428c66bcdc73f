"""The writes, by what they deal with."""
