from memory.binding.actions import restore, retire

__all__ = ["restore", "retire"]
