"""Importing a calendar: a plan that the preview shows, and one change that carries it out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from unicodedata import normalize

from django.utils.timezone import now
from django.utils.translation import gettext as _

from novaberg_admin.access.grants import Access
from novaberg_admin.database import insert_rows
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import INSERT_BATCH, Draft
from novaberg_admin.journal.values import Values
from timeline import office, types
from timeline.calendars.matching import IMPORTED, Link, Matches
from timeline.calendars.reading import Event, Item, Reading, Report, Skipped, extent
from timeline.carrier import TIMELINE
from timeline.conflicts import overlapping
from timeline.models import Entry, ImportedEvent
from timeline.periods import Period
from timeline.revision import Wish, revised, with_known_year


class Choices(NamedTuple):
    """The types that a curator chose. Without one, an entry keeps its own or gets the likely."""

    for_all: str = ""
    by_event: Mapping[str, str] = {}


@dataclass(slots=True)
class Outcome:
    """What becomes of one event."""

    event: Event
    title: str
    type: str
    unchosen: str
    """Its type, had none been chosen for this event alone."""
    tally: Counter[str] = field(default_factory=Counter)
    """Of its entries: created, updated, unchanged, retired and conflicts."""

    @property
    def when(self) -> str:
        labels = [item.period.label for item in self.event.items[:: len(self.event.items) - 1 or 1]]
        return " … ".join(labels)


class Plan:
    def __init__(self, access: Access, reading: Reading, choices: Choices, report: Report) -> None:
        self.skipped = list(reading.skipped)
        self.outcomes: list[Outcome] = []
        self.new: dict[Link, Values] = {}
        self.changed: dict[int, Values] = {}
        self.matches = Matches(access, reading.events)
        self._now = now()
        self._office_days = office.remembered(access)
        self._booked: dict[Link | int, tuple[Period, bool]] = {
            pk: (entry.period, entry.yearly)
            for pk, entry in self.matches.entries.items()
            if entry.active and office.flags_of(entry, self._office_days).conflict_check
        }
        self._owners: dict[Link | int, Outcome] = {}
        for number, event in enumerate(reading.events):
            report(number / len(reading.events))
            self._plan(event, choices)
        for key in overlapping(self._booked) & self._owners.keys():
            self._owners[key].tally["conflicts"] += 1
        del self._booked, self._owners

    @property
    def tally(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for outcome in self.outcomes:
            total.update(outcome.tally)
        return total

    def _plan(self, event: Event, choices: Choices) -> None:
        known = [self.matches.found.get((event.key, item.slot)) for item in event.items]
        kept = next((old.type for old in known if old and old.active), None)
        unchosen = choices.for_all or kept or event.type
        chosen = choices.by_event.get(event.key) or choices.for_all
        outcome = Outcome(event, event.title, chosen or unchosen, unchosen)
        for item, old in zip(event.items, known, strict=True):
            try:
                outcome.tally[self._plan_item(outcome, item, old, chosen)] += 1
            except Invalid as refusal:
                self.skipped.append(Skipped(item.title, refusal.message))
        for entry in self.matches.cancelled(event):
            self.changed[entry.pk] = {"active": False}
            self._booked.pop(entry.pk, None)
            outcome.title = outcome.title or entry.title
            outcome.tally["retired"] += 1
        if outcome.tally:
            self.outcomes.append(outcome)

    def _plan_item(self, outcome: Outcome, item: Item, old: Entry | None, chosen: str) -> str:
        event = outcome.event
        if old and old.active:
            if not (wish := _differences(old, event, item, chosen, self._now)):
                return "unchanged"
            was_office_day = office.is_office_day(old.type, office.flags_of(old, self._office_days))
            values = self.changed[old.pk] = revised(old, was_office_day, wish, self._now)
            yearly = types.is_yearly(values["type"], values.get("recurring", old.recurring))
            self._book(old.pk, values, item.period, yearly, outcome)
            return "updated"
        if old and old.pk not in self.matches.revivable:
            raise Invalid(_("Its entry has been retired here, and stays so."))
        values = revised(old, event.office_day, _whole(outcome, item, self._now), self._now)
        if old:
            self.changed[old.pk] = values | {"active": True}
        else:
            self.new[event.key, item.slot] = values
        yearly = types.is_yearly(outcome.type, event.yearly)
        self._book(old.pk if old else (event.key, item.slot), values, item.period, yearly, outcome)
        return "created"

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
    if item.details and not _reads_as(old.details or "", item.details):
        wish["details"] = item.details
    period = with_known_year(item.period, old.period, moment) if event.yearly else item.period
    if extent(period) != extent(old.period):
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


@action(IMPORTED)
def import_calendar(draft: Draft, reading: Reading, choices: Choices, report: Report) -> Plan:
    access = draft.access
    plan = Plan(access, reading, choices, lambda share: report(share * 0.3))
    draft.update(TIMELINE, plan.changed)
    retyped = {pk: values for pk, values in plan.changed.items() if "type" in values}
    office.remember(
        draft,
        {
            pk: values["type"] == types.APPOINTMENT and not values["conflict_check"]
            for pk, values in retyped.items()
        },
    )
    found = {link: entry.pk for link, entry in plan.matches.found.items()}
    _remember_links(access, {k: pk for k, pk in found.items() if plan.matches.links.get(k) != pk})
    links = list(plan.new)
    for start in range(0, len(links), INSERT_BATCH):
        report(0.3 + 0.65 * start / len(links))
        # Each batch leaves the plan, which makes room for the journal's items.
        batch = {link: Entry(**plan.new.pop(link)) for link in links[start : start + INSERT_BATCH]}
        draft.insert(TIMELINE, list(batch.values()))
        office.remember_new(access, batch.values())
        _remember_links(access, {link: entry.pk for link, entry in batch.items()})
    return plan


def _remember_links(access: Access, ids: Mapping[Link, int]) -> None:
    """Not journalled: after an undo they still say which entry an event was. The latest holds."""
    pair = {"user_id": access.user_id, "character_id": access.character_id}
    rows = [{"uid": key, "slot": slot, "entry_id": pk, **pair} for (key, slot), pk in ids.items()]
    insert_rows(ImportedEvent, rows)
