"""What the pages and the API are asked."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from memory.conversations.turns import LIVE, LOG, ROLES, USER
from memory.stores.emotion_constants import as_number
from novaberg_admin.web.inputs import Choice, Day, OldInput

MOST_TURNS = 500


class RowId(serializers.IntegerField):
    def __init__(self) -> None:
        super().__init__(required=False, min_value=0, max_value=2**62)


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


class RoleInput(OldInput):
    role = Choice(ROLES, default=USER)


class SourceInput(RoleInput):
    def get_fields(self) -> dict[str, Any]:
        default = "By default `live` while a conversation runs and no range is given."
        source = Choice([LIVE, LOG], required=False, help_text=default)
        return super().get_fields() | {"source": source}


class ConversationInput(SourceInput):
    around = RowId()
    turn = RowId()
    day = Day(required=False)


class WhatIfInput(ConversationInput):
    factor = Number(required=False, min_value=0, max_value=100)
    persistence = Number(required=False, min_value=0, max_value=1)


class LongViewInput(RoleInput):
    days = serializers.IntegerField(default=365, min_value=0, max_value=36600)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"from": Day(required=False), "to": Day(required=False)}


class TurnsInput(SourceInput):
    limit = serializers.IntegerField(default=MOST_TURNS, min_value=1, max_value=MOST_TURNS)
    cursor = RowId()

    def get_fields(self) -> dict[str, Any]:
        bound = "A local day or a time, inclusive."
        return super().get_fields() | {
            name: DayOrTime(required=False, help_text=bound) for name in ("from", "to")
        }
