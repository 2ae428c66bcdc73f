from memory.entities.actions import create_entity, entity_named  # noqa: F401
from memory.entities.finding import bindable_entities, only_namesake  # noqa: F401
from memory.entities.rules import LONGEST_NAME  # noqa: F401
