"""An event with its repeats and their exceptions: all that shares a UID."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from typing import NamedTuple

from django.utils.timezone import get_default_timezone
from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid
from timeline.calendars.limits import MOST_ENTRIES, MOST_REPEATS, TooMuch
from timeline.calendars.repeats import Rule, Window, face
from timeline.calendars.source import Component


class Slot(NamedTuple):
    """One entry to be."""

    name: str
    """Empty for a single event. Otherwise the day on which it was first planned."""
    component: Component
    start: date | None = None
    """For a repeat, which starts later than its component."""


@dataclass
class Budget:
    entries: int = MOST_ENTRIES
    repeats: int = MOST_REPEATS

    def spend(self, entries: int = 0, repeats: int = 0) -> None:
        self.entries -= entries
        self.repeats -= repeats
        if min(self.entries, self.repeats) < 0:
            raise TooMuch


def digest(uid: bytes) -> str:
    return hashlib.sha256(uid).hexdigest()[:24]


def is_cancelled(component: Component) -> bool:
    return component.raw("STATUS").upper() == b"CANCELLED"


def start_of(component: Component) -> date:
    if not component.complete:
        raise Invalid(_("It is cut off: the file may be incomplete."))
    if not (start := component.time("DTSTART")):
        raise Invalid(_("It has no start."))
    return start


@dataclass(slots=True)
class Series:
    key: str
    main: Component | None
    exceptions: list[Component]
    slots: list[Slot] = field(default_factory=list)
    window: Window | None = None
    """Where the slots are all that the event has. None if they say nothing of other slots."""
    yearly: bool = False

    @property
    def first(self) -> Component:
        return self.main or self.exceptions[0]

    def expand(self, window: Window, today: date, budget: Budget) -> None:
        main = self.main
        if main and is_cancelled(main):
            self.window = Window()
        elif main and not (main.raw("RRULE") or main.raw("RDATE") or self.exceptions):
            budget.spend(entries=1)
            self.window, self.slots = Window(), [Slot("", main)]
        else:
            self._expand_repeats(window, today, budget)

    def _expand_repeats(self, window: Window, today: date, budget: Budget) -> None:
        start = start_of(self.first)
        timed = isinstance(start, datetime)
        zone = (start.tzinfo if isinstance(start, datetime) else None) or get_default_timezone()
        lines = self.main.lines("RRULE") if self.main else []
        rules = [Rule.read(line.value, zone if timed else None) for line in lines if line.value]
        if self.main and len(rules) == 1 and rules[0].is_anniversary_of(face(start, zone)):
            budget.spend(entries=1)
            self.window, self.slots, self.yearly = Window(), [Slot("", self.main)], True
            return
        if any(rule.endless for rule in rules):
            window = window.around(today)
        changed = {self._replaced(each, zone, timed): each for each in self.exceptions}
        planned = self._planned(start, rules, zone, window, budget)
        numbers: Counter[date] = Counter()
        for moment in sorted(planned | changed.keys()):
            day = moment.date()
            numbers[day] += 1
            name = f"{day}#{numbers[day]}" if rules or len(planned) != 1 or changed else ""
            if exception := changed.get(moment):
                if window.holds(day) and not is_cancelled(exception):
                    budget.spend(entries=moment not in planned)
                    self.slots.append(Slot(name, exception))
            else:
                repeat = moment.replace(tzinfo=zone) if timed else day
                self.slots.append(Slot(name, self.first, repeat))
        self.window = window if self.main else None

    def _planned(
        self, first: date, rules: list[Rule], zone: tzinfo, window: Window, budget: Budget
    ) -> set[datetime]:
        if not self.main:
            return set()
        start, timed = face(first, zone), isinstance(first, datetime)
        excluded = self.main.times("EXDATE")
        dropped = {_slot_face(each, zone, timed) for each in excluded}
        dropped_days = {each for each in excluded if not isinstance(each, datetime)}
        listed = [start, *(_slot_face(each, zone, timed) for each in self.main.times("RDATE"))]
        planned: set[datetime] = set()
        for moments in listed, *(rule.faces(start, window) for rule in rules):
            for moment in moments:
                day = moment.date()
                wanted = window.holds(day) and not (
                    moment in planned or moment in dropped or day in dropped_days
                )
                budget.spend(entries=wanted, repeats=1)
                if wanted:
                    planned.add(moment)
        return planned

    @staticmethod
    def _replaced(exception: Component, zone: tzinfo, timed: bool) -> datetime:
        if "THISANDFUTURE" in exception.lines("RECURRENCE-ID")[0].parameters.upper():
            raise Invalid(_("It changes from some date on (THISANDFUTURE), which isn't supported."))
        return _slot_face(exception.time("RECURRENCE-ID") or start_of(exception), zone, timed)


def _slot_face(moment: date, zone: tzinfo, timed: bool) -> datetime:
    """Exchange names an all-day event's exception by midnight in some zone: that day is meant."""
    if timed or not isinstance(moment, datetime):
        return face(moment, zone)
    return face((face(moment, zone) if moment.hour else moment).date(), zone)


def grouped(events: list[Component]) -> Iterator[Series]:
    by_uid: dict[bytes, list[Component]] = defaultdict(list)
    for event in events:
        by_uid[event.raw("UID")].append(event)
    for uid, members in by_uid.items():
        if uid and len(members) == 1 and not members[0].raw("RECURRENCE-ID"):
            yield Series(digest(uid), members[0], [])
            continue
        members.sort(key=_sequence)
        exceptions = [each for each in members if uid and each.raw("RECURRENCE-ID")]
        mains = [each for each in members if not (uid and each.raw("RECURRENCE-ID"))]
        latest = [each for each in mains if not uid or _sequence(each) == _sequence(mains[-1])]
        # Some programs leave the UID out, or give all events the same.
        named = {each.raw("DTSTART") + each.raw("SUMMARY"): each for each in latest}
        if uid and len(named) <= 1:
            yield Series(digest(uid), next(iter(named.values()), None), exceptions)
            continue
        for name, main in named.items():
            yield Series(digest(uid + name), main, exceptions)
            exceptions = []


def _sequence(component: Component) -> int:
    number = component.raw("SEQUENCE")[:9]
    return int(number) if number.isdigit() else 0
