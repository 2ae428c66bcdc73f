"""Which entry an event of a file already is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from django.utils.translation import gettext_noop

from novaberg_admin.access.grants import Access
from novaberg_admin.journal import models as journal
from novaberg_admin.language.folding import match_key
from timeline.calendars.reading import Event, Item, extent
from timeline.calendars.series import digest
from timeline.calendars.writing import uid
from timeline.carrier import TIMELINE
from timeline.models import Entry, ImportedEvent
from timeline.moves import moves
from timeline.periods import Period
from timeline.types import ANCHOR

IMPORTED = gettext_noop("Imported a calendar")
Link = tuple[str, str]
"""An event's key and one of its slots."""


class Matches:
    """By an earlier import or our own export, and failing that by title and time."""

    def __init__(self, access: Access) -> None:
        self.entries = Entry.objects.of(access).exclude(type=ANCHOR).in_bulk()
        links = (
            ImportedEvent.objects.of(access).order_by("pk").values_list("uid", "slot", "entry_id")
        )
        self.links: dict[Link, int] = {(key, slot): pk for key, slot, pk in links}
        exported = {(digest(uid(row).encode()), ""): pk for pk, row in self.entries.items()}
        moved = moves(access)
        self._known: dict[str, dict[str, Entry]] = defaultdict(dict)
        for (key, slot), pk in (self.links | exported).items():
            if entry := self.entries.get(moved.get(pk, pk)):
                self._known[key][slot] = entry
        self.revivable = _retired_by_us(access)
        self.found: dict[Link, Entry] = {}
        self._taken: set[int] = set()

    def type_of(self, event: Event) -> str | None:
        """Of the entries that an earlier import made of it."""
        entries = self._known.get(event.key, {}).values()
        return next((entry.type for entry in entries if entry.active), None)

    def match(self, events: Sequence[Event]) -> None:
        unknown: list[tuple[Event, Item]] = []
        for event in events:
            for item in event.items:
                if entry := self._known.get(event.key, {}).get(item.slot):
                    self._take((event.key, item.slot), entry)
                if not entry or entry.pk in self.revivable:
                    unknown.append((event, item))
        alike: dict[Any, list[Entry]] = defaultdict(list)
        for entry in self.entries.values() if unknown else ():
            if entry.active and entry.pk not in self._taken:
                alike[_likeness(entry.title, entry.period, entry.yearly)].append(entry)
        for event, item in unknown if alike else ():
            if twins := alike.get(_likeness(item.title, item.period, event.yearly)):
                self._take((event.key, item.slot), twins.pop())

    def _take(self, link: Link, entry: Entry) -> None:
        self.found[link] = entry
        self._taken.add(entry.pk)

    def cancelled(self, event: Event) -> Iterator[Entry]:
        """The entries that this event gave before, and gives no longer."""
        for slot, entry in self._known.get(event.key, {}).items():
            if event.window and entry.active and entry.pk not in self._taken:
                day = date.fromisoformat(slot[:10]) if slot else entry.period.first_day
                if event.window.holds(day):
                    yield entry


def _likeness(title: str, period: Period, yearly: bool) -> tuple[object, ...]:
    when = (period.start.month, period.start.day) if yearly else extent(period)
    return match_key(title), yearly, when


def _retired_by_us(access: Access) -> set[int]:
    """Entries that an import or its undo retired. One that a person retired stays so."""
    items = journal.Item.seen_by(access).filter(table=TIMELINE.name, after__has_key="active")
    latest = items.order_by("row", "-pk").distinct("row")
    columns = latest.values_list("row", "after__active", "change__action")
    return {int(row) for row, active, action in columns if not active and action == IMPORTED}
