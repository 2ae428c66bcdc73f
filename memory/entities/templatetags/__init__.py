"""Filters for templates that show facts."""
