"""The curator's answers to the butler. Each is journalled, and so can be undone."""
