"""Memories that say the same, or can't both be true, and what a curator makes of them."""
