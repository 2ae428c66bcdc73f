"""What the character would recall for a question, and the search by words and meaning."""
