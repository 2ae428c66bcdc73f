"""The dashboard's features, and below them the ways to read and write memories."""
