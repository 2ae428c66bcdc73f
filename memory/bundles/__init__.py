"""The pages that list memories, a memory's own page, and export."""
