from memory.entities.actions import merge_entities  # noqa: F401
from memory.entities.collisions import collisions  # noqa: F401
