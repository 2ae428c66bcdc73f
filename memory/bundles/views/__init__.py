"""A bundle, a memory, and the indexes of themes and dates."""
