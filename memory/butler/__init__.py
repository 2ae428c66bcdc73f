"""The butler: the queue of loose memories, and suggestions for their magnets."""
