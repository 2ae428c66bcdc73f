from memory.entities.actions import add_alias, retire_entities  # noqa: F401
