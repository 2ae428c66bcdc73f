"""What is derived from a memory's meaning: embeddings, neighbours and edges."""
