"""What Novaberg will ask the user about, and putting that off or ending it."""
