from rest_framework import serializers

from memory.stores.models import EntityType
from memory.world.inputs import DryRun, ids
from novaberg_admin.web.inputs import Id, OldInput

_TYPES = f"One of {', '.join(EntityType.values)}."


class NameInput(OldInput):
    name = serializers.CharField()


class NewEntityInput(NameInput):
    type = serializers.CharField(required=False, help_text=_TYPES)
    summary = serializers.CharField(required=False, allow_blank=True, allow_null=True)

    def validate_summary(self, summary: str | None) -> str:
        return summary or ""


class EntityInput(NewEntityInput):
    name = serializers.CharField(required=False)
    active = serializers.BooleanField(required=False, help_text="False retires the entity.")


class EntitiesInput(DryRun):
    entities = ids(allow_empty=False)


class TypeInput(EntitiesInput):
    type = serializers.CharField(help_text=_TYPES)


class DistinctInput(OldInput):
    entities = serializers.ListField(child=Id(), min_length=2, max_length=2)
