"""The writes to a memory: its magnets, its wording, and whether it is retired."""

from memory.binding.actions.magnets import (
    LONGEST_THEME,
    Binding,
    Keep,
    bind,
    bind_each,
    checked_theme,
)
from memory.binding.actions.retiring import restore, retire
from memory.binding.actions.wording import reword

__all__ = [
    "LONGEST_THEME",
    "Binding",
    "Keep",
    "bind",
    "bind_each",
    "checked_theme",
    "restore",
    "retire",
    "reword",
]
