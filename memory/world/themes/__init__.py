"""Which of a pair's themes say the same."""
