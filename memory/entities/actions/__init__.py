"""The writes to entities."""

from memory.entities.actions.editing import (
    add_alias,
    edit_entity,
    mark_distinct,
    remove_alias,
    restore_entity,
    retire_entities,
    set_type,
)
from memory.entities.actions.merging import merge_entities, preview_merge
from memory.entities.actions.naming import create_entity, entity_named

__all__ = [
    "add_alias",
    "create_entity",
    "edit_entity",
    "entity_named",
    "mark_distinct",
    "merge_entities",
    "preview_merge",
    "remove_alias",
    "restore_entity",
    "retire_entities",
    "set_type",
]
