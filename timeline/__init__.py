"""Entries, their types and periods, anchors, the editor, and calendar files."""
