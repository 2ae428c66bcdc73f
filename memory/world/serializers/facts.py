from typing import Annotated, Any

from drf_spectacular.utils import extend_schema_field
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    Field,
    IntegerField,
    Serializer,
)

from memory.binding.serializers import TimeField
from memory.entities.serializers import DryRun
from memory.stores.relations import Relation
from memory.world.facts.filters import Flag
from memory.world.facts.proposals import Party, Statement
from memory.world.facts.review import Reviewed, View
from novaberg_admin.web.api import WrittenSerializer
from novaberg_admin.web.inputs import Choice, Id
from novaberg_admin.web.paging import Paging
from timeline.periods import Period

HoldsFrom = Annotated[
    int | Period | None,
    TimeField(allow_null=True, help_text="The event from which it holds."),
    "timeline",
]


class FactListInput(Paging):
    view: Annotated[str | None, Choice(View.values, help_text="`active` unless given.")] = None


@extend_schema_field({"oneOf": [{"type": "integer"}, {"type": "string"}]})
class PartyField(Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Party:
        field = CharField() if isinstance(data, str) else Id()
        party: Party = field.run_validation(data)
        return party


class FactInput(DryRun):
    memory: Annotated[str, CharField(max_length=40, help_text="The memory that says it.")]
    subject: Annotated[Party, PartyField(help_text="An entity's id, or a name to find or create.")]
    relation: Annotated[str, CharField(max_length=255)]
    object: Annotated[Party | None, PartyField(allow_null=True, help_text="Like the subject.")] = (
        None
    )
    value: Annotated[str | None, CharField(allow_null=True, allow_blank=True)] = None
    lasting: Annotated[bool, BooleanField(help_text="Overrules the substance filter.")] = False
    holds_from: HoldsFrom = None

    @property
    def said(self) -> Statement:
        return Statement(self.subject, self.relation, self.object, self.value)


class FlagSerializer(Serializer[Flag]):
    filter = CharField()
    reason = CharField()


class FactSerializer(Serializer[Reviewed]):
    id = IntegerField(source="fact.pk")
    ref = CharField()
    text = CharField(source="fact.text")
    subject = IntegerField(source="fact.subject_id")
    relation = CharField(source="fact.relation")
    object = IntegerField(source="fact.object_id", allow_null=True)
    value = CharField(source="fact.object_value", allow_null=True)
    active = BooleanField(source="fact.active")
    kept = BooleanField()
    flags = FlagSerializer(many=True)
    written_at = DateTimeField(source="fact.written_at")


class WrittenFactSerializer(FactSerializer, WrittenSerializer):
    pass


class RelationSerializer(Serializer[Relation]):
    name = CharField()
    object_type = CharField(allow_null=True, help_text="Null for a plain value.")
    single_valued = BooleanField()
