"""Themes, facts and objects: reviewing, merging and making them."""
