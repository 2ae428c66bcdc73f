"""An event with its repeats and their exceptions: all that shares a UID."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, tzinfo
from itertools import chain
from typing import NamedTuple

from django.utils.timezone import get_default_timezone
from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid
from timeline.calendars.limits import MOST_DRY_RULES, MOST_ENTRIES, MOST_REPEATS, TooMuch
from timeline.calendars.repeats import Rule, Window, face
from timeline.calendars.source import Component, Length


class Slot(NamedTuple):
    """One entry to be."""

    name: str
    """Empty for a single event. Otherwise the day on which it was first planned."""
    component: Component
    start: date | None = None
    """For a repeat, which starts later than its component."""
    length: Length | None = None
    """For a repeat that lasts longer or shorter than its component."""


@dataclass
class Budget:
    entries: int = MOST_ENTRIES
    repeats: int = MOST_REPEATS
    dry_rules: int = MOST_DRY_RULES

    def spend(self, entries: int = 0, repeats: int = 0) -> None:
        self.entries -= entries
        self.repeats -= repeats
        if self.entries < 0 or self.repeats < 0:
            raise TooMuch

    def ran_dry(self) -> None:
        self.dry_rules -= 1
        if self.dry_rules < 0:
            raise TooMuch(_("This file has more than 20 repeat rules that never give a date."))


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
    exceptions: Sequence[Component] = ()
    window: Window | None = None
    """Where the slots are all that the event has. None if they say nothing of other slots."""
    yearly: bool = False
    repeats: "Repeats | None" = None

    @property
    def first(self) -> Component:
        return self.main or self.exceptions[0]

    def count(self, window: Window, today: date, budget: Budget) -> None:
        """Find the dates and nothing more, since the file may yet be refused."""
        main = self.main
        self.window = Window() if main else None
        if main and is_cancelled(main):
            return
        lines = main.lines("RRULE") if main else []
        if main and not (lines or self.exceptions or main.raw("RDATE")):
            budget.spend(entries=1)
            return
        start = start_of(self.first)
        timed = isinstance(start, datetime)
        zone = (start.tzinfo if isinstance(start, datetime) else None) or get_default_timezone()
        rules = [Rule.read(line.value, zone if timed else None) for line in lines if line.value]
        begins = face(start, zone)
        if len(rules) == 1 and rules[0].is_anniversary_of(begins):
            self.yearly = True
            budget.spend(entries=1)
            return
        if any(rule.endless for rule in rules):
            window = window.around(today)
        self.repeats = Repeats(zone, timed, window, bool(rules))
        if main:
            self.window = window
            self.repeats.plan(main, begins, rules, budget)
        for exception in self.exceptions:
            self.repeats.change(exception, main, budget)

    def slots(self) -> list[Slot]:
        if self.repeats:
            return list(self.repeats.slots(self.first))
        return [] if is_cancelled(self.first) else [Slot("", self.first)]


@dataclass(slots=True)
class Repeats:
    """A series' dates, by what the clocks of its zone show when each was first planned."""

    zone: tzinfo
    timed: bool
    window: Window
    has_rule: bool
    planned: set[datetime] = field(default_factory=set)
    changed: dict[datetime, Component] = field(default_factory=dict)

    def plan(self, main: Component, start: datetime, rules: list[Rule], budget: Budget) -> None:
        excluded = main.times("EXDATE")
        dropped = {*map(self._face, excluded), *(e for e in excluded if type(e) is date)}
        listed = [start, *map(self._face, main.times("RDATE"))]
        repeated = (rule.faces(start, self.window, budget.ran_dry) for rule in rules)
        for moment in chain(listed, *repeated):
            day = moment.date()
            wanted = self.window.holds(day) and not (
                moment in self.planned or moment in dropped or day in dropped
            )
            budget.spend(wanted, 1)
            if wanted:
                self.planned.add(moment)

    def change(self, exception: Component, main: Component | None, budget: Budget) -> None:
        moment = self._face(exception.time("RECURRENCE-ID") or start_of(exception))
        if self.window.holds(moment.date()) and moment not in self.planned:
            # Some programs keep the exception of a date that a later edit took out of the series.
            if main and _sequence(exception) < _sequence(main) and not _goes_on(exception):
                return
            budget.spend(entries=moment not in self.changed and not is_cancelled(exception))
        self.changed[moment] = exception

    def slots(self, model: Component) -> Iterator[Slot]:
        """Each date follows the `model`, until an exception changes it and all later ones."""
        lengths = {self._face(at): length for at, length in model.period_lengths().items()}
        shift, timed, cancelled = timedelta(), self.timed, False
        is_single = not (self.has_rule or self.changed) and len(self.planned) == 1
        numbers: Counter[date] = Counter()
        for moment in sorted(self.planned | self.changed.keys()):
            day = moment.date()
            numbers[day] += 1
            name = "" if is_single else f"{day}#{numbers[day]}"
            if exception := self.changed.get(moment):
                if self.window.holds(day) and not is_cancelled(exception):
                    yield Slot(name, exception)
                if _goes_on(exception) and not (cancelled := is_cancelled(exception)):
                    start = start_of(exception)
                    model, timed, lengths = exception, isinstance(start, datetime), {}
                    shift = face(start, self.zone) - moment
            elif not cancelled:
                moved = moment + shift
                start = moved.replace(tzinfo=self.zone) if timed else moved.date()
                yield Slot(name, model, start, lengths.get(moment))

    def _face(self, moment: date) -> datetime:
        """Exchange names an all-day event's exception by midnight in some zone: that is the day."""
        if self.timed or not isinstance(moment, datetime):
            return face(moment, self.zone)
        return face((face(moment, self.zone) if moment.hour else moment).date(), self.zone)


def _goes_on(exception: Component) -> bool:
    return "THISANDFUTURE" in exception.lines("RECURRENCE-ID")[0].parameters.upper()


def grouped(events: list[Component]) -> Iterator[Series]:
    by_uid: dict[bytes, list[Component]] = defaultdict(list)
    for event in events:
        by_uid[event.raw("UID")].append(event)
    for uid, members in by_uid.items():
        if uid and len(members) == 1 and not members[0].raw("RECURRENCE-ID"):
            yield Series(digest(uid), members[0])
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
