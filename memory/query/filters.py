"""A bundle is a set of filters. Pages and the API read them from the same query."""

from dataclasses import dataclass, fields
from datetime import date
from typing import Any, Self

from django.http import QueryDict
from django.utils.translation import gettext as _
from rest_framework import serializers

from memory.query.search import LONGEST_QUERY
from novaberg_admin.carriers import Axis, Carrier
from novaberg_admin.journal.tables import tables
from novaberg_admin.web.inputs import Choice, Day, Id, OldInput, OldPaging, valid, without_blanks

MOST_VALUES = 20
ACTIVE, RETIRED = "active", "retired"


def _many(child: "serializers.Field[Any, Any, Any, Any]", help_text: str) -> serializers.ListField:
    return serializers.ListField(
        child=child, required=False, max_length=MOST_VALUES, help_text=help_text
    )


class FilterInput(OldInput):
    def get_fields(self) -> dict[str, Any]:
        stores = [name for name, table in tables.items() if isinstance(table, Carrier)]
        anchor = "A local day, inclusive. The anchor's period must overlap the range."
        return super().get_fields() | {
            "entity": _many(Id(), "All must be bound."),
            "theme": _many(serializers.CharField(max_length=2000), "All must be bound."),
            "timeline": Id(required=False),
            "from": Day(required=False, source="first", help_text=anchor),
            "to": Day(required=False, source="last", help_text=anchor),
            "written_from": Day(required=False),
            "written_to": Day(required=False),
            "store": _many(Choice(stores), "Any of these."),
            "q": serializers.CharField(required=False, max_length=LONGEST_QUERY),
            "observer": Choice(["user", "assistant"], required=False),
            "emotion": serializers.CharField(required=False, max_length=100),
            "missing": _many(Choice(list(map(str, Axis))), "Has no magnet on these axes."),
            "state": Choice([ACTIVE, RETIRED], required=False),
        }

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for first, last, name in ("first", "last", "to"), ("written_from", *["written_to"] * 2):
            if attrs.get(first, date.min) > attrs.get(last, date.max):
                raise serializers.ValidationError({name: _("The end lies before the start.")})
        return attrs


class ListInput(FilterInput, OldPaging):
    pass


@dataclass(frozen=True)
class Filters:
    entity: tuple[int, ...] = ()
    theme: tuple[str, ...] = ()
    timeline: int | None = None
    first: date | None = None
    last: date | None = None
    written_from: date | None = None
    written_to: date | None = None
    store: tuple[str, ...] = ()
    q: str = ""
    observer: str = ""
    emotion: str = ""
    missing: tuple[str, ...] = ()
    state: str = ACTIVE

    @classmethod
    def of(cls, validated: dict[str, Any]) -> Self:
        given = {f.name: validated[f.name] for f in fields(cls) if f.name in validated}
        lists = [name for name, value in given.items() if isinstance(value, list)]
        given.update((name, tuple(dict.fromkeys(given[name]))) for name in lists)
        return cls(**given)

    @classmethod
    def read(cls, query: QueryDict) -> Self:
        return cls.of(valid(FilterInput, without_blanks(query)))

    def query(self) -> dict[str, Any]:
        """The reverse of `read`, for `access.url(..., query=)`."""
        names = {"first": "from", "last": "to"}
        return {
            names.get(f.name, f.name): value
            for f in fields(self)
            if (value := getattr(self, f.name)) != f.default
        }


def read_list(query: QueryDict) -> tuple[Filters, str | None, int]:
    """The filters, cursor and limit of a list."""
    validated = valid(ListInput, without_blanks(query))
    return Filters.of(validated), validated.get("cursor"), validated["limit"]
