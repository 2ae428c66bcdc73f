"""Saying what is true: adding, replacing and splitting memories, their weights, and pins."""
