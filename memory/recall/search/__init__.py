"""One search by words and by meaning, which forgives a typo."""
