"""The queue's pages: a deck of cards, a list, and the preview of all sure suggestions."""
