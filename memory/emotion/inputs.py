"""What the pages and the API are asked."""

from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Annotated, Any

from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from memory.conversations.utterances import LIVE, LOG, ROLES, USER
from memory.stores.constants import as_number
from novaberg_admin.errors import Invalid
from novaberg_admin.times import EARLIEST, LATEST
from novaberg_admin.web.inputs import Choice, Input
from timeline.dates.inputs import Day
from timeline.periods import DAY, day_start, instant

MOST_TURNS = 500
_SOURCE = "By default `live` while a conversation runs and no range is given."
_BOUND = "A local day or a time, inclusive."

RowId = Annotated[int | None, serializers.IntegerField(min_value=0, max_value=2**62)]


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if (number := as_number(data)) is None:
            self.fail("invalid")
        return number


@extend_schema_field(OpenApiTypes.STR)
class DayOrTime(Day):
    def to_internal_value(self, value: Any) -> Any:
        if ":" not in value:
            return super().to_internal_value(value)
        with suppress(ValueError):
            return datetime.fromisoformat(value)
        raise serializers.ValidationError(_("Give a date, or a time in ISO 8601."))


class RoleInput(Input):
    role: Annotated[str, Choice(ROLES)] = USER


class SourceInput(RoleInput):
    source: Annotated[str | None, Choice([LIVE, LOG], help_text=_SOURCE)] = None


class ConversationInput(SourceInput):
    around: RowId = None
    turn: RowId = None
    day: Annotated[date | None, Day()] = None
    all_lines: Annotated[bool, serializers.BooleanField()] = False


class WhatIfInput(ConversationInput):
    factor: Annotated[float | None, Number(min_value=0, max_value=100)] = None
    persistence: Annotated[float | None, Number(min_value=0, max_value=1)] = None


class LongViewInput(RoleInput):
    days: Annotated[int, serializers.IntegerField(min_value=0, max_value=36600)] = 365
    first: Annotated[date | None, Day(), "from"] = None
    last: Annotated[date | None, Day(last=True), "to"] = None

    def __post_init__(self) -> None:
        if self.first and self.last and self.last < self.first:
            raise _reversed_range()


class TurnsInput(SourceInput):
    first: Annotated[date | None, DayOrTime(help_text=_BOUND), "from"] = None
    last: Annotated[date | None, DayOrTime(last=True, help_text=_BOUND), "to"] = None
    limit: Annotated[int, serializers.IntegerField(min_value=1, max_value=MOST_TURNS)] = MOST_TURNS
    cursor: RowId = None

    def __post_init__(self) -> None:
        if self.until < self.since:
            raise _reversed_range()

    @property
    def since(self) -> datetime:
        return instant(self.first, "from") if self.first else EARLIEST

    @property
    def until(self) -> datetime:
        if self.last and not isinstance(self.last, datetime):
            return day_start(self.last + DAY) - timedelta.resolution
        return instant(self.last, "to") if self.last else LATEST


def _reversed_range() -> Invalid:
    return Invalid(_("The end lies before the start."), field="to")
