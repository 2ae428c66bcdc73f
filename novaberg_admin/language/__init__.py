"""German and English words: folding, tokens, lemmas and word lists."""
