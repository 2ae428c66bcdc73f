"""Charts of how feelings and memories fade."""
