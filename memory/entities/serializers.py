"""What the pages and the API read, and what the API answers with."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.utils.translation import gettext_lazy as _
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    IntegerField,
    ListField,
    Serializer,
)

from memory.entities.finding import Named
from memory.entities.likeness import Reason
from memory.query.search import LONGEST_QUERY
from memory.stores.models import EntityType, Fact
from novaberg_admin.web.api import WrittenSerializer
from novaberg_admin.web.inputs import UNSET, Id, Input, Unset
from novaberg_admin.web.paging import Paging

MOST_AT_ONCE = 500


def some(child: Any, none: object) -> ListField:
    """A selection. `none` is the refusal of an empty one."""
    messages: dict[str, Any] = dict.fromkeys(["required", "empty", "null"], none)
    messages["max_length"] = _("Select up to {max_length} at once.")
    return ListField(
        child=child, allow_empty=False, max_length=MOST_AT_ONCE, error_messages=messages
    )


_NAME = CharField(error_messages=dict.fromkeys(["required", "blank", "null"], _("Give it a name.")))
_TYPE = CharField(help_text=f"One of {', '.join(EntityType.values)}.")
_SUMMARY = CharField(allow_blank=True, allow_null=True)
Ids = Annotated[Sequence[int], ListField(child=Id(), max_length=MOST_AT_ONCE)]
Selected = Annotated[Sequence[int], some(Id(), _("Select at least one entity."))]


class DryRun(Input):
    dry_run: Annotated[bool, BooleanField(help_text="Count the rows, change nothing.")] = False


class Search(Paging):
    q: Annotated[str, CharField(allow_blank=True, max_length=LONGEST_QUERY)] = ""


class EntityListInput(Search):
    type: Annotated[str, CharField(allow_blank=True, max_length=50)] = ""
    active: Annotated[bool, BooleanField()] = True


class NameInput(Input):
    name: Annotated[str, _NAME]


class NewEntityInput(NameInput):
    type: Annotated[str, _TYPE] = EntityType.OTHER.value
    summary: Annotated[str | None, _SUMMARY] = None


class EntityInput(Input):
    name: Annotated[str | None, _NAME] = None
    type: Annotated[str | None, _TYPE] = None
    summary: Annotated[str | Unset | None, _SUMMARY] = UNSET
    active: Annotated[bool | None, BooleanField(help_text="False retires the entity.")] = None

    @property
    def new_summary(self) -> str | None:
        """None leaves it alone."""
        return None if self.summary is UNSET else self.summary or ""


class EntitiesInput(DryRun):
    entities: Selected


class TypeInput(EntitiesInput):
    type: Annotated[str, _TYPE]


class DistinctInput(Input):
    entities: Selected


class EntityMergeInput(DryRun):
    sources: Selected
    keep_facts: Ids = ()


class EntitySerializer(Serializer[Named]):
    id = IntegerField(source="entity.pk")
    name = CharField(source="entity.name")
    type = CharField(source="entity.type")
    summary = CharField(source="entity.summary", allow_null=True)
    aliases = ListField(child=CharField())
    active = BooleanField(source="entity.active")
    written_at = DateTimeField(source="entity.written_at")


class WrittenEntitySerializer(EntitySerializer, WrittenSerializer):
    pass


class RivalFactSerializer(Serializer[Fact]):
    id = IntegerField()
    text = CharField()


class CollisionSerializer(Serializer[Any]):
    character_id = CharField()
    relation = CharField()
    facts = RivalFactSerializer(many=True)


class MergedSerializer(WrittenSerializer):
    collisions = CollisionSerializer(many=True)


class DuplicateSerializer(Serializer[Any]):
    entities = EntitySerializer(many=True, help_text="Two, the likelier target of a merge first.")
    reason = ChoiceField(Reason.values)
