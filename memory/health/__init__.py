"""Checks that find defects in the stores, and their repairs."""
