"""Novaberg's stores: its tables as models, short-term memory, and its constants."""
