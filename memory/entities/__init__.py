"""Who and what memories are about: finding, naming, editing and merging entities."""
