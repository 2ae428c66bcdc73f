"""Which pairs an account may see or change."""
