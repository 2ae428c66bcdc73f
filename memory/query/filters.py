"""A bundle is a set of filters. Pages and the API read them from the same query."""

from copy import deepcopy
from dataclasses import fields
from datetime import date
from typing import Annotated, Any, Self

from django.http import QueryDict
from django.utils.translation import gettext as _
from rest_framework.serializers import CharField, ListField

from memory.query.search import LONGEST_QUERY
from memory.stores import declared  # noqa: F401 (it registers the stores)
from novaberg_admin.carriers import Axis, Carrier
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.tables import tables
from novaberg_admin.web.inputs import Choice, Id, Input, without_blanks
from timeline import carrier  # noqa: F401 (and this the timeline)
from timeline.dates.inputs import Day

MOST_VALUES = 20
ACTIVE, RETIRED = "active", "retired"
USER, IMPULSE = "user", "impulse"
BY_DATE, BY_WEIGHT = "newest", "weight"

_STORES = [name for name, table in tables.items() if isinstance(table, Carrier)]
_ALL = "All must be bound."
_OVERLAP = "A local day, inclusive. The anchor's period must overlap the range."
_ORIGIN = "Whether the turn that made it began with the user's words, or the character's impulse."
_ORDER = "By weight, the heaviest long-term memory comes first, and other stores follow."


class _Several(ListField):
    def __init__(self, **options: Any) -> None:
        # `Input` builds each field twice, and a child can belong to only one.
        super().__init__(**options | {"child": deepcopy(options["child"])}, max_length=MOST_VALUES)

    def to_internal_value(self, data: Any) -> Any:
        return tuple(dict.fromkeys(super().to_internal_value(data)))


class Filters(Input):
    entity: Annotated[tuple[int, ...], _Several(child=Id(), help_text=_ALL)] = ()
    theme: Annotated[
        tuple[str, ...], _Several(child=CharField(max_length=2000), help_text=_ALL)
    ] = ()
    timeline: Annotated[int | None, Id()] = None
    first: Annotated[date | None, Day(help_text=_OVERLAP), "from"] = None
    last: Annotated[date | None, Day(last=True, help_text=_OVERLAP), "to"] = None
    written_from: Annotated[date | None, Day()] = None
    written_to: Annotated[date | None, Day(last=True)] = None
    store: Annotated[
        tuple[str, ...], _Several(child=Choice(_STORES), help_text="Any of these.")
    ] = ()
    q: Annotated[str, CharField(max_length=LONGEST_QUERY)] = ""
    observer: Annotated[str | None, Choice(["user", "assistant"])] = None
    origin: Annotated[str | None, Choice([USER, IMPULSE], help_text=_ORIGIN)] = None
    emotion: Annotated[str, CharField(max_length=100)] = ""
    missing: Annotated[
        tuple[str, ...],
        _Several(child=Choice(list(map(str, Axis))), help_text="Has no magnet on these axes."),
    ] = ()
    state: Annotated[str, Choice([ACTIVE, RETIRED])] = ACTIVE
    order: Annotated[str, Choice([BY_DATE, BY_WEIGHT], help_text=_ORDER)] = BY_DATE

    def __post_init__(self) -> None:
        ranges = {"to": (self.first, self.last), "written_to": (self.written_from, self.written_to)}
        for name, (first, last) in ranges.items():
            if first and last and first > last:
                raise Invalid(_("The end lies before the start."), field=name)

    @classmethod
    def read(cls, data: QueryDict) -> Self:
        return super().read(without_blanks(data))

    def query(self) -> dict[str, Any]:
        """The reverse of `read`, for `access.url(..., query=)`."""
        names = {"first": "from", "last": "to"}
        return {
            names.get(each.name, each.name): value
            for each in fields(Filters)
            if (value := getattr(self, each.name)) != each.default
        }
