"""Finds names in a text: those of known entities and themes, and likely new ones."""
