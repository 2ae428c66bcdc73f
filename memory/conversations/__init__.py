"""Turns as they were spoken, and the memories that came of them."""
