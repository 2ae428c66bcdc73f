"""What a picker offers. Enter takes the first, so nothing that is merely similar comes first."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import NamedTuple

from django.db.models import Q
from django.utils.timezone import localdate, now
from django.utils.translation import gettext as _

from memory.binding.serializers import period_value
from memory.entities.finding import entities_named
from memory.query import search
from memory.query.finding import themes_named
from memory.stores.models import Alias, Entity, EntityType
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.language.folding import fold, match_key
from novaberg_admin.language.tokens import word_set
from novaberg_admin.text import shortened
from timeline.anchors import overlapping
from timeline.dates.field import Direction, read_date
from timeline.models import Entry
from timeline.periods import Period, Precision, day_label
from timeline.types import ANCHOR, type_label

MOST_OPTIONS = 8
FEW_ENTRIES = 4
RECENT = timedelta(days=14)
COARSER = [Precision.DAY, Precision.MONTH, Precision.QUARTER, Precision.YEAR]


class Mode(StrEnum):
    ADD = auto()
    REMOVE = auto()
    CHOOSE = auto()


class Option(NamedTuple):
    """A submit button of the form around the picker. One without a name is only a hint."""

    label: str
    note: str = ""
    name: str = ""
    value: object = ""


def entity_options(access: Access, typed: str, mode: Mode) -> list[Option]:
    """Those of that name, those with it as a whole word, a new one, and then the similar ones."""
    found = list(entities_named(access, typed)[: 4 * MOST_OPTIONS])
    aliases = Alias.objects.of(access).filter(active=True, entity_id__in=[e.pk for e in found])
    aliased = {alias.entity_id for alias in aliases if fold(alias.name) == fold(typed)}
    named = [entity for entity in found if match_key(entity.name) == match_key(typed)]
    called = [entity for entity in found if fold(entity.name) == fold(typed)]
    called += [entity for entity in found if entity.pk in aliased]
    holding = [entity for entity in found if word_set(typed) <= word_set(entity.name)]
    meant = dict.fromkeys(named + called + holding)
    shown = list(meant | dict.fromkeys(found))[:MOST_OPTIONS]
    field = "remove_entities" if mode == Mode.REMOVE else "add_entities"
    options = [Option(entity.name, _about(entity, shown), field, entity.pk) for entity in shown]
    if mode == Mode.ADD and typed and not named:
        options.insert(len(meant), Option(typed, _("create this entity"), "new_entities", typed))
    return options


def theme_options(access: Access, typed: str, mode: Mode) -> list[Option]:
    themes = themes_named(access, typed, MOST_OPTIONS)
    themes.sort(key=lambda theme: match_key(theme.name) != match_key(typed))
    field = "remove_themes" if mode == Mode.REMOVE else "add_themes"
    options = [Option(theme.name, str(theme.uses), field, theme.name) for theme in themes]
    is_known = any(match_key(theme.name) == match_key(typed) for theme in themes)
    if mode == Mode.ADD and typed and not is_known:
        spelled_alike = sum(fold(theme.name) == fold(typed) for theme in themes)
        options.insert(spelled_alike, Option(typed, _("new theme"), field, typed))
    return options


def time_options(access: Access, typed: str, reference: datetime) -> list[Option]:
    """The date as read from `reference`, entries then or of that title, and coarser readings."""
    entries = Entry.objects.of(access).filter(active=True).exclude(type=ANCHOR)
    if not typed:
        hint = Option(_("Type a date such as 3.6., June 2026 or Q3 2026, or an entry's title."))
        coming = entries.filter(start__gt=now() - RECENT).order_by("start")
        return [hint, *map(_entry, coming[:FEW_ENTRIES])]
    titled = entries.filter(*(Q(title__iregex=word) for word in search.patterns(typed)))
    try:
        readings = read_date(typed, reference, Direction.NEAREST).periods
    except Invalid as refusal:
        latest = titled.order_by("-start")[:MOST_OPTIONS]
        ranked = sorted(latest, key=lambda entry: not word_set(typed) <= word_set(entry.title))
        return list(map(_entry, ranked)) or [Option(refusal.message)]
    best = readings[0]
    during = entries.filter(pk__in=overlapping(access, best.first_day, best.last_day))
    return [
        *map(_period, readings),
        *map(_entry, (during | titled).order_by("-start")[:FEW_ENTRIES]),
        *map(_period, _coarser(best)),
    ]


def _about(entity: Entity, shown: Sequence[Entity]) -> str:
    notes = [] if entity.type == EntityType.OTHER else [entity.type_label]
    if entity.summary:
        notes.append(shortened(entity.summary, 60))
    if sum(fold(other.name) == fold(entity.name) for other in shown) > 1:
        notes.append(_("known since %(day)s") % {"day": day_label(localdate(entity.written_at))})
    return " · ".join(notes)


def _coarser(period: Period) -> Iterator[Period]:
    if period.end:
        return
    finest = COARSER.index(period.precision) + 1 if period.precision in COARSER else 0
    for precision in COARSER[finest:]:
        with suppress(Invalid):
            yield Period.checked(period.start, precision)


def _entry(entry: Entry) -> Option:
    note = f"{type_label(entry.type)} · {entry.period.label}"
    return Option(entry.title, note, "timeline", entry.pk)


def _period(period: Period) -> Option:
    return Option(period.label, str(period.precision.label), "timeline", period_value(period))
