"""The way from one bundle to the next: narrowing by a facet, and taking a filter away."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from memory.query.filters import ACTIVE, IMPULSE, RETIRED, USER, Filters
from memory.stores.emotions import emotion_label
from memory.stores.models import Entity
from memory.ui.rows import time_label
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis
from novaberg_admin.journal.tables import tables
from timeline.models import Entry
from timeline.periods import day_label

LACKING = {
    Axis.ENTITY: gettext_lazy("No entity"),
    Axis.TIME: gettext_lazy("No time"),
    Axis.THEME: gettext_lazy("No theme"),
}
OBSERVERS = {
    "user": gettext_lazy("The user's view"),
    "assistant": gettext_lazy("The character's view"),
}
ORIGINS = {
    USER: gettext_lazy("From the user's words"),
    IMPULSE: gettext_lazy("From the character's own impulse"),
}


class Link(NamedTuple):
    label: str
    url: str
    axis: str = ""
    number: int | None = None


def bundle_url(access: Access, filters: Filters, **changes: Any) -> str:
    return access.url("memories", query=replace(filters, **changes).query())


def last_of_month(month: date) -> date:
    return month.replace(day=monthrange(month.year, month.month)[1])


def range_label(first: date | None, last: date | None) -> str:
    if not first:
        return _("until %(day)s") % {"day": day_label(last)} if last else ""
    if not last:
        return _("from %(day)s") % {"day": day_label(first)}
    if (first, last) == (date(first.year, 1, 1), date(first.year, 12, 31)):
        return str(first.year)
    if first.day == 1 and last == last_of_month(first):
        return date_format(first, "F Y")
    return day_label(first) if first == last else f"{day_label(first)} – {day_label(last)}"


def applied(access: Access, filters: Filters, known: Entity | None = None) -> list[Link]:
    """Each filter in force, with the URL of the bundle without it."""
    return [
        Link(str(label), bundle_url(access, filters, **without), axis)
        for label, axis, without in _applied(access, filters, known)
    ]


def _applied(
    access: Access, filters: Filters, known: Entity | None
) -> Iterator[tuple[Any, str, dict[str, Any]]]:
    def without(name: str, value: object) -> dict[str, Any]:
        return {name: tuple(other for other in getattr(filters, name) if other != value)}

    names = {known.pk: known} if known else {}
    names |= Entity.objects.by_id(access, set(filters.entity) - names.keys(), "name")
    for pk in filters.entity:
        yield names.get(pk, _("Unknown entity")), Axis.ENTITY, without("entity", pk)
    for theme in filters.theme:
        yield theme, Axis.THEME, without("theme", theme)
    if filters.timeline is not None:
        entry = Entry.objects.of(access).filter(pk=filters.timeline).first()
        yield time_label(entry) if entry else _("Unknown entry"), Axis.TIME, {"timeline": None}
    if label := range_label(filters.first, filters.last):
        yield label, Axis.TIME, {"first": None, "last": None}
    if label := range_label(filters.written_from, filters.written_to):
        yield (
            _("Written: %(when)s") % {"when": label},
            "",
            {"written_from": None, "written_to": None},
        )
    if filters.q:
        yield _("“%(words)s”") % {"words": filters.q}, "", {"q": ""}
    for store in filters.store:
        yield tables[store].label, "", without("store", store)
    for axis in filters.missing:
        yield LACKING[Axis(axis)], "", without("missing", axis)
    if filters.observer:
        yield OBSERVERS[filters.observer], "", {"observer": None}
    if filters.origin:
        yield ORIGINS[filters.origin], "", {"origin": None}
    if filters.emotion:
        yield emotion_label(filters.emotion), "", {"emotion": ""}
    if filters.state == RETIRED:
        yield _("Retired"), "", {"state": ACTIVE}
