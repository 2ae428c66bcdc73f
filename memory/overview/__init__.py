"""A pair's home page: what needs doing, and what is new."""
