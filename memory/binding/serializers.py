"""Writes to memories, as the API and the pages' forms send them."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field
from rest_framework.serializers import BooleanField, CharField, Field, ListField, ValidationError

from memory.binding.actions import Binding, Keep
from memory.binding.models import Reason
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.draft import MOST_ROWS
from novaberg_admin.web.inputs import Choice, Id, Input
from timeline.periods import Period, Precision
from timeline.typed import period_of

MOST_MAGNETS = 100
_REFS_MESSAGES = {
    **dict.fromkeys(["required", "null", "empty"], _("Select at least one memory.")),
    "max_length": _("One change can take up to {max_length} memories."),
}


class PeriodInput(Input):
    start: Annotated[str, CharField(max_length=100)]
    precision: Annotated[str | None, Choice(Precision.values)] = None
    end: Annotated[str | None, CharField(max_length=100, allow_null=True, allow_blank=True)] = None


@extend_schema_field(
    {
        "oneOf": [
            {"type": "integer"},
            {
                "type": "object",
                "required": ["start"],
                "properties": {
                    "start": {"type": "string"},
                    "precision": {"type": "string", "enum": Precision.values},
                    "end": {"type": "string", "nullable": True},
                },
            },
        ]
    }
)
class TimeField(Field[Any, Any, Any, Any]):
    """An entry's id or a period. A form spells the period as `period_value` does."""

    def to_internal_value(self, data: Any) -> int | Period | None:
        if data == "none":
            return None
        if isinstance(data, str) and data.count("|") == 2:
            data = dict(zip(("start", "precision", "end"), data.split("|"), strict=True))
        if not isinstance(data, dict):
            entry_id: int = Id().run_validation(data)
            return entry_id
        try:
            typed = PeriodInput.read(data)
            return period_of(typed.start, typed.end, typed.precision, now=now())
        except Invalid as refusal:
            raise ValidationError(refusal.message) from None


def period_value(period: Period) -> str:
    end = period.end.isoformat() if period.end else ""
    return f"{period.start.isoformat()}|{period.precision}|{end}"


class RefList(ListField):
    """It counts before it reads, so that a list past the limit is refused at once."""

    child = CharField(max_length=40)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, list) and len(data) > MOST_ROWS:
            self.fail("max_length", max_length=MOST_ROWS)
        return super().to_internal_value(data)


class RefsInput(Input):
    refs: Annotated[list[str], RefList(allow_empty=False, error_messages=_REFS_MESSAGES)]


class _IdList(ListField):
    child = Id()


class _NameList(ListField):
    child = CharField(error_messages={"blank": _("This must not be empty.")})


_Ids = Annotated[Sequence[int], _IdList(max_length=MOST_MAGNETS)]
_Names = Annotated[Sequence[str], _NameList(max_length=MOST_MAGNETS)]


class MagnetsInput(Input):
    add_entities: _Ids = ()
    new_entities: _Names = ()
    remove_entities: _Ids = ()
    add_themes: _Names = ()
    remove_themes: _Names = ()
    time: Annotated[int | Period | Keep | None, TimeField(allow_null=True), "timeline"] = Keep.TIME

    @property
    def binding(self) -> Binding:
        return Binding(
            self.add_entities,
            self.new_entities,
            self.remove_entities,
            self.add_themes,
            self.remove_themes,
            self.time,
        )


class ReasonInput(Input):
    reason: Annotated[
        str,
        Choice(
            Reason.values,
            allow_blank=True,
            help_text="With one, the memory is retired again whenever Novaberg revives it.",
            error_messages={
                "invalid_choice": _("The reason must be false, outdated, repeat or private.")
            },
        ),
    ] = ""


class _BulkInput(RefsInput):
    leave_out: Annotated[
        bool, BooleanField(help_text="Pass over the memories that can't take it, and name them.")
    ] = False


class BindingInput(_BulkInput, MagnetsInput):
    pass


class RetirementInput(_BulkInput, ReasonInput):
    pass


class RestorationInput(_BulkInput):
    allow_conflict: Annotated[bool, BooleanField()] = False


class WordingInput(Input):
    text: Annotated[str, CharField()]
