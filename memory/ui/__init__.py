"""Memories as rows, chips, links, JSON and CSV, for every feature that shows them."""
