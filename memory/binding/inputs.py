"""A binding as the API and the pages' forms send it."""

from typing import Any

from django.utils.timezone import now
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from memory.binding.magnets import Binding, Keep
from memory.stores.refs import MOST_REFS
from novaberg_admin.errors import Invalid
from novaberg_admin.web.inputs import Choice, Id, OldInput, valid
from timeline.dates.field import read_period
from timeline.periods import Period, Precision

MOST_MAGNETS = 100


class PeriodInput(OldInput):
    start = serializers.CharField(max_length=100)
    precision = Choice(Precision.values, required=False)
    end = serializers.CharField(max_length=100, required=False, allow_null=True, allow_blank=True)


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
class TimeField(serializers.Field[Any, Any, Any, Any]):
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
            return _period(**valid(PeriodInput, data))
        except Invalid as refusal:
            raise serializers.ValidationError(refusal.message) from None


def period_value(period: Period) -> str:
    end = period.end.isoformat() if period.end else ""
    return f"{period.start.isoformat()}|{period.precision}|{end}"


def _period(start: str, precision: str | None = None, end: str | None = None) -> Period:
    first = read_period(start, now())
    last = read_period(end, now(), "end") if end else None
    if last and first.end:
        raise Invalid(_("The end is given twice."))
    until = (last.end or last.start) if last else first.end
    return Period.checked(first.start, Precision(precision or first.precision), until)


def _list(child: Any, most: int = MOST_MAGNETS) -> serializers.ListField:
    return serializers.ListField(child=child, required=False, max_length=most)


class RefList(serializers.ListField):
    child = serializers.CharField(max_length=40)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, list) and len(data) > MOST_REFS:
            self.fail("max_length", max_length=MOST_REFS)
        return super().to_internal_value(data)


class RefsInput(OldInput):
    refs = RefList(allow_empty=False)


class MagnetsInput(OldInput):
    add_entities = _list(Id())
    new_entities = _list(serializers.CharField())
    remove_entities = _list(Id())
    add_themes = _list(serializers.CharField())
    remove_themes = _list(serializers.CharField())
    timeline = TimeField(required=False, allow_null=True)


class BindingInput(RefsInput, MagnetsInput):
    pass


def binding_of(validated: dict[str, Any]) -> Binding:
    magnets = {name: value for name, value in validated.items() if name not in ("refs", "timeline")}
    return Binding(**magnets, time=validated.get("timeline", Keep.TIME))
