"""What the API and the dialogs send, and what the API answers."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field
from rest_framework.serializers import CharField, FloatField, JSONField, ListField

from memory.authoring.actions import Part, embedded
from memory.authoring.actions.weights import LIGHTEST
from memory.binding.actions import Binding, Keep, checked_theme
from memory.binding.serializers import MOST_MAGNETS, RefList, RefsInput, TimeField
from memory.meaning.weights import HEAVIEST
from memory.stores import refs
from memory.stores.constants import as_number
from novaberg_admin.errors import Invalid
from novaberg_admin.text import checked_text
from novaberg_admin.web.api import WrittenSerializer
from novaberg_admin.web.inputs import Id, Input
from timeline.periods import Period

LONGEST_TEXT = 10_000
MOST_PARTS = 10
_TEXT = CharField(
    max_length=LONGEST_TEXT,
    error_messages={"max_length": _("A memory can hold up to {max_length} characters.")},
)
_PART_COUNT = dict.fromkeys(
    ["required", "min_length", "max_length"], _("A memory splits into two to ten parts.")
)
_WEIGHT_RANGE = dict.fromkeys(
    ["required", "null", "invalid", "min_value", "max_value"],
    _("A weight is a number from 0.2 to 10."),
)


class TextInput(Input):
    typed: Annotated[str, _TEXT, "text"]

    @property
    def text(self) -> str:
        return checked_text(self.typed, "text", LONGEST_TEXT)


class PartInput(TextInput):
    time: Annotated[int | Period | Keep | None, TimeField(allow_null=True), "timeline"] = Keep.TIME

    @property
    def binding(self) -> Binding:
        return Binding(time=self.time)


class ReplacesInput(Input):
    replaces: Annotated[Sequence[str], RefList(help_text="The memories that are outdated.")] = ()

    def __post_init__(self) -> None:
        try:
            refs.by_store(self.replaces)
        except Invalid as refusal:
            raise Invalid(refusal.message, field="replaces") from None


class NewMemoryInput(PartInput, ReplacesInput):
    entities: Annotated[Sequence[int], ListField(child=Id(), max_length=MOST_MAGNETS)] = ()
    themes: Annotated[Sequence[str], ListField(child=CharField(), max_length=MOST_MAGNETS)] = ()

    @property
    def binding(self) -> Binding:
        themes = [checked_theme(theme, "themes") for theme in self.themes]
        return Binding(add_entities=self.entities, add_themes=themes, time=self.time)


class DraftInput(ReplacesInput):
    """The dialog as it stands."""

    text: Annotated[str, CharField(allow_blank=True)] = ""


@extend_schema_field(PartInput.schema())
class _PartField(JSONField):
    def to_internal_value(self, data: Any) -> Any:
        return PartInput.read(data)


class SplitInput(Input):
    parts: Annotated[
        list[PartInput],
        ListField(
            child=_PartField(), min_length=2, max_length=MOST_PARTS, error_messages=_PART_COUNT
        ),
    ]

    def __post_init__(self) -> None:
        if len({part.text for part in self.parts}) < len(self.parts):
            raise Invalid(_("Two parts have the same text. Reword them."), field="parts")

    def embedded(self) -> list[Part]:
        """It asks Ollama, so call it before the action."""
        wordings = embedded([part.text for part in self.parts])
        return list(map(Part, wordings, (part.binding for part in self.parts)))


class _WeightField(FloatField):
    def to_internal_value(self, data: Any) -> float:
        if (number := as_number(data)) is None:
            self.fail("invalid")
        return number


class WeightInput(RefsInput):
    weight: Annotated[
        float, _WeightField(min_value=LIGHTEST, max_value=HEAVIEST, error_messages=_WEIGHT_RANGE)
    ]


class SplitSerializer(WrittenSerializer):
    refs = ListField(child=CharField(), help_text="The parts, in their order.")
