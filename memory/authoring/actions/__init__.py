"""The writes that make memories, put them in the place of others, and keep them."""

from memory.authoring.actions.inheriting import inheritance, still_true
from memory.authoring.actions.keeping import entry_wordings, pin, unpin
from memory.authoring.actions.nodes import Wording, embedded, make_node
from memory.authoring.actions.successions import supersede
from memory.authoring.actions.weights import highest_weight, set_weight
from memory.authoring.actions.writing import Part, add, split

__all__ = [
    "Part",
    "Wording",
    "add",
    "embedded",
    "entry_wordings",
    "highest_weight",
    "inheritance",
    "make_node",
    "pin",
    "set_weight",
    "split",
    "still_true",
    "supersede",
    "unpin",
]
