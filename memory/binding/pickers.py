"""The options under a picker. Each is a submit button: the form around it decides the rest."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.timezone import localdate, now
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from rest_framework import serializers

from memory.binding.inputs import period_value
from memory.query import finding, search
from memory.stores.models import EntityType
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis
from novaberg_admin.errors import Invalid
from novaberg_admin.language.folding import fold, match_key
from novaberg_admin.web.inputs import OldInput, valid, without_blanks
from novaberg_admin.web.pages import pair_page
from timeline.anchors import overlapping
from timeline.dates.field import read_period
from timeline.models import Entry
from timeline.periods import Period, Precision, day_label
from timeline.types import ANCHOR, type_label

OPTIONS = 8
COARSER = [Precision.DAY, Precision.MONTH, Precision.QUARTER, Precision.YEAR]


class PickerInput(OldInput):
    axis = serializers.ChoiceField(list(map(str, Axis)))
    typed = serializers.CharField(default="", max_length=255)
    mode = serializers.ChoiceField(["add", "remove", "choose"], default="add")


class Option(NamedTuple):
    """One without a name is a hint, not a button."""

    label: str
    note: str = ""
    name: str = ""
    value: object = ""


@require_safe
@pair_page
def options(request: HttpRequest, access: Access) -> HttpResponse:
    asked = valid(PickerInput, without_blanks(request.GET))
    found = list(_SOURCES[asked["axis"]](access, asked["typed"], asked["mode"]))
    context = {"options": found or [Option(_("Nothing found."))], **asked}
    return render(request, "binding/options.html", context)


def _entities(access: Access, typed: str, mode: str) -> Iterator[Option]:
    entities = list(finding.entities_named(access, typed)[:OPTIONS])
    field = "remove_entities" if mode == "remove" else "add_entities"
    for entity in entities:
        notes = [entity.type_label * (entity.type != EntityType.OTHER), (entity.summary or "")[:60]]
        if sum(fold(other.name) == fold(entity.name) for other in entities) > 1:
            notes.append(
                _("known since %(day)s") % {"day": day_label(localdate(entity.written_at))}
            )
        yield Option(entity.name, " · ".join(filter(None, notes)), field, entity.pk)
    if mode == "add" and typed and all(match_key(e.name) != match_key(typed) for e in entities):
        yield Option(typed, _("create this entity"), "new_entities", typed)


def _themes(access: Access, typed: str, mode: str) -> Iterator[Option]:
    themes = finding.themes_named(access, typed, OPTIONS)
    field = "remove_themes" if mode == "remove" else "add_themes"
    for theme in themes:
        yield Option(theme.name, str(theme.uses), field, theme.name)
    if mode == "add" and typed and all(match_key(t.name) != match_key(typed) for t in themes):
        yield Option(typed, _("new theme"), field, typed)


def _times(access: Access, typed: str, mode: str) -> Iterator[Option]:
    """The date as it was read, entries at that time or of that title, and coarser readings."""
    entries = Entry.objects.of(access).filter(active=True).exclude(type=ANCHOR)
    if not typed:
        yield Option(_("Type a date such as 3.6., June 2026 or Q3 2026, or an entry's title."))
        yield from map(
            _entry, entries.filter(start__gt=now() - timedelta(days=14)).order_by("start")[:5]
        )
        return
    titled = entries.filter(*(Q(title__iregex=word) for word in search.patterns(typed)))
    try:
        period = read_period(typed, now())
    except Invalid as refusal:
        yield from list(map(_entry, titled.order_by("-start")[:OPTIONS])) or [
            Option(refusal.message)
        ]
        return
    yield _period(period)
    during = entries.filter(pk__in=overlapping(access, period.first_day, period.last_day))
    yield from map(_entry, (during | titled).order_by("-start")[:4])
    finest = COARSER.index(period.precision) + 1 if period.precision in COARSER else 0
    for precision in COARSER[finest:] if period.end is None else ():
        with suppress(Invalid):
            yield _period(Period.checked(period.start, precision))


def _entry(entry: Entry) -> Option:
    return Option(
        entry.title, f"{type_label(entry.type)} · {entry.period.label}", "timeline", entry.pk
    )


def _period(period: Period) -> Option:
    return Option(period.label, str(period.precision.label), "timeline", period_value(period))


_SOURCES: dict[str, Callable[[Access, str, str], Iterator[Option]]] = {
    Axis.ENTITY: _entities,
    Axis.TIME: _times,
    Axis.THEME: _themes,
}
