"""What an import would do. The preview shows it, and the import carries it out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from typing import NamedTuple
from unicodedata import normalize

from django.template.defaultfilters import yesno
from django.utils.timezone import now
from django.utils.translation import gettext as _

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.values import Values
from novaberg_admin.text import shortened
from timeline import office, sight, types
from timeline.calendars.matching import Link, Matches
from timeline.calendars.reading import Event, Item, Reading, Skipped, extent
from timeline.conflicts import overlapping
from timeline.models import Entry
from timeline.periods import DAY, Period
from timeline.revision import Wish, revised, with_known_year

MOST_OVERWRITES = 12
"""That the preview lists for one event."""


class Choices(NamedTuple):
    """The types that a curator chose. Without one, an entry keeps its own or gets the likely."""

    for_all: str = ""
    by_event: Mapping[str, str] = {}


@dataclass(slots=True)
class Tally:
    """Numbers of entries."""

    created: int = 0
    updated: int = 0
    unchanged: int = 0
    retired: int = 0
    conflicts: int = 0


class Overwrite(NamedTuple):
    when: str
    what: str
    before: str
    after: str


@dataclass(slots=True)
class Outcome:
    """What becomes of one event."""

    event: Event
    title: str
    type: str
    unchosen_type: str
    tally: Tally = field(default_factory=Tally)
    overwrites: list[Overwrite] = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.event.key

    @property
    def when(self) -> str:
        if not (items := self.event.items):
            return ""
        first = items[0].period.label
        if len(items) > 1:
            return f"{first} … {items[-1].period.label}"
        return f"{first}, {_('yearly')}" if self.event.yearly else first

    def note(self, old: Entry, what: str, before: str, after: str) -> None:
        if before != after and len(self.overwrites) < MOST_OVERWRITES:
            before, after = (shortened(text, 300) for text in (before, after))
            self.overwrites.append(Overwrite(old.period.label, what, before, after))


class Plan:
    def __init__(self, access: Access, reading: Reading, choices: Choices) -> None:
        self.reading, self.skipped = reading, list(reading.skipped)
        self.outcomes: list[Outcome] = []
        self.new: dict[Link, Values] = {}
        self.changed: dict[int, Values] = {}
        self.matches = Matches(access)
        self._choices, self._now = choices, now()
        self._office_days = office.remembered(access)
        self._booked: dict[Link | int, tuple[Period, bool]] = {
            pk: (entry.period, entry.yearly)
            for pk, entry in self.matches.entries.items()
            if entry.active and office.flags_of(entry, self._office_days).conflict_check
        }
        self._owners: dict[Link | int, Outcome] = {}
        events = [self._as_typed(event) for event in reading.events]
        self.matches.match(events)
        for event in events:
            self._plan(event)
        for key in overlapping({key: self._booked[key] for key in self._owners}, self._booked):
            self._owners[key].tally.conflicts += 1

    @property
    def tally(self) -> Tally:
        tallies = [outcome.tally for outcome in self.outcomes]
        return Tally(*(sum(getattr(each, n.name) for each in tallies) for n in fields(Tally)))

    @property
    def day_to_show(self) -> date | None:
        """None for today, unless all that is new lies behind it or over a year ahead."""
        created = (each.event for each in self.outcomes if each.tally.created)
        periods = [item.period for event in created if not event.yearly for item in event.items]
        ahead = [period.start for period in periods if period.until > self._now]
        if ahead:
            return None if min(ahead) < self._now + 365 * DAY else min(ahead).date()
        return max((period.first_day for period in periods), default=None)

    def _chosen(self, event: Event) -> str:
        return self._choices.by_event.get(event.key) or self._choices.for_all

    def _as_typed(self, event: Event) -> Event:
        name = self._chosen(event) or self.matches.type_of(event) or event.type
        return event.as_yearly() if name in types.YEARLY_TYPES else event

    def _plan(self, event: Event) -> None:
        known = [self.matches.found.get((event.key, item.slot)) for item in event.items]
        kept = next((old.type for old in known if old and old.active), None)
        unchosen = self._choices.for_all or kept or event.type
        title = event.origin.title if event.origin else ""
        outcome = Outcome(event, title, self._chosen(event) or unchosen, unchosen)
        for item, old in zip(event.items, known, strict=True):
            try:
                if old and old.active:
                    self._update(outcome, item, old)
                else:
                    self._create(outcome, item, old)
            except Invalid as refusal:
                self.skipped.append(Skipped(item.title, refusal.message))
        for entry in self.matches.cancelled(event):
            self.changed[entry.pk] = {"active": False}
            self._booked.pop(entry.pk, None)
            outcome.title = outcome.title or entry.title
            outcome.tally.retired += 1
            outcome.note(entry, _("Cancelled"), entry.title, "")
        if outcome.tally != Tally():
            self.outcomes.append(outcome)

    def _update(self, outcome: Outcome, item: Item, old: Entry) -> None:
        wish = _differences(old, outcome.event, item, self._chosen(outcome.event), self._now)
        if not wish:
            outcome.tally.unchanged += 1
            return
        was_office_day = office.is_office_day(old.type, office.flags_of(old, self._office_days))
        values = self.changed[old.pk] = revised(old, was_office_day, wish, self._now)
        yearly = types.is_yearly(values["type"], values.get("recurring", old.recurring))
        self._book(old.pk, values, item.period, yearly, outcome)
        outcome.tally.updated += 1
        outcome.note(old, _("Title"), old.title, wish.get("title", old.title))
        outcome.note(old, _("When"), old.period.label, wish.get("period", old.period).label)
        outcome.note(old, _("Details"), old.details or "", wish.get("details", old.details) or "")
        outcome.note(old, _("Type"), types.type_label(old.type), types.type_label(values["type"]))
        outcome.note(old, _("Every year"), str(yesno(old.yearly)), str(yesno(yearly)))

    def _create(self, outcome: Outcome, item: Item, retired: Entry | None) -> None:
        if retired and retired.pk not in self.matches.revivable:
            raise Invalid(_("Its entry has been retired here, and stays so."))
        event, link = outcome.event, (outcome.key, item.slot)
        values = revised(retired, event.office_day, _whole(outcome, item, self._now), self._now)
        if retired:
            self.changed[retired.pk] = values | {"active": True}
        else:
            self.new[link] = values
        yearly = types.is_yearly(outcome.type, event.yearly)
        self._book(retired.pk if retired else link, values, item.period, yearly, outcome)
        outcome.tally.created += 1

    def _book(
        self, key: Link | int, values: Values, period: Period, yearly: bool, outcome: Outcome
    ) -> None:
        self._booked.pop(key, None)
        if values["conflict_check"]:
            self._booked[key], self._owners[key] = (period, yearly), outcome


def _whole(outcome: Outcome, item: Item, moment: datetime) -> Wish:
    yearly = types.is_yearly(outcome.type, outcome.event.yearly)
    is_past = item.period.until <= moment and not yearly
    due = None if is_past else types.follow_up(outcome.type, item.period, yearly, moment)
    wish = Wish(type=outcome.type, title=item.title, period=item.period, recurring=yearly)
    wish["follow_up_at"] = due
    if item.details:
        wish["details"] = item.details
    return wish


def _differences(old: Entry, event: Event, item: Item, chosen: str, moment: datetime) -> Wish:
    """Only what the file says otherwise. What it leaves out, or can't express, stays."""
    wish = Wish()
    if chosen and chosen != old.type:
        wish["type"] = chosen
    if not _reads_as(old.title, item.title) and old.title.strip():
        wish["title"] = item.title
    # A yearly entry may have been moved on to its next date, which the file knows nothing of.
    first = sight.first_date(old.period, old.details) if old.yearly else old.period
    details = item.details
    if details and first != old.period:
        details = sight.with_first_date(details, first)
    if details and not _reads_as(old.details or "", details):
        wish["details"] = details
    period = with_known_year(item.period, first, moment) if event.yearly else item.period
    if extent(period) not in (extent(old.period), extent(first)):
        wish["period"] = period
    would_be_new = "period" in wish or old.yearly or ("type" in wish and not old.follow_up_at)
    is_yearly = types.is_yearly(chosen or old.type, event.yearly)
    if would_be_new and period.until <= moment and not is_yearly:
        wish["follow_up_at"] = None
    if is_yearly != old.yearly or "type" in wish:
        wish["recurring"] = event.yearly
    return wish


def _reads_as(stored: str, text: str) -> bool:
    return stored == text or normalize("NFC", stored).split() == text.split()
