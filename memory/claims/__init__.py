"""Whether two texts repeat or contradict each other. German and English, with no I/O."""
