"""What makes a good fact, and what speaks against a stored one."""
