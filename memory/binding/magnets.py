from memory.binding.actions.magnets import (
    LONGEST_THEME,
    Binding,
    Keep,
    bind,
    bind_each,
    checked_theme,
)

__all__ = ["LONGEST_THEME", "Binding", "Keep", "bind", "bind_each", "checked_theme"]
