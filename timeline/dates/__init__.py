"""Reading dates: typed into a field, or said in a sentence."""
