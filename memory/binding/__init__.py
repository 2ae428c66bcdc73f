"""Writes to a memory: its magnets, its wording, and retiring it."""
