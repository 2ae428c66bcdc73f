from memory.stores.models.conversation import LogRow, TurnLink
from memory.stores.models.library import File, Folder, Knowledge
from memory.stores.models.memories import Edge, Node, Note
from memory.stores.models.pin import Pin
from memory.stores.models.projection import ShortTermEntry
from memory.stores.models.situation import Object, ObjectTurn, Property, Situation
from memory.stores.models.world import Alias, Entity, EntityType, Fact

__all__ = [
    "Alias",
    "Edge",
    "Entity",
    "EntityType",
    "Fact",
    "File",
    "Folder",
    "Knowledge",
    "LogRow",
    "Node",
    "Note",
    "Object",
    "ObjectTurn",
    "Pin",
    "Property",
    "ShortTermEntry",
    "Situation",
    "TurnLink",
]
