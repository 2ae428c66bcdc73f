"""Cuts a calendar file into events, whose lines are read only when asked for.

icalendar reads texts, durations and zones. Its parser for whole files takes fifteen seconds for
the largest that we accept, and shares each file's time zones with every later one.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from django.utils.timezone import get_default_timezone
from django.utils.translation import gettext as _
from icalendar import Timezone, vDuration
from icalendar.parser import unescape_backslash
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from novaberg_admin.errors import Invalid
from timeline.calendars.limits import MOST_ENTRIES, TooMuch

_LONGEST_ZONE = 50_000
_ALARM = re.compile(rb"\n(?:BEGIN|END):VALARM", re.IGNORECASE)
_TZID = re.compile(r';TZID=(?:"([^"]*)"|([^;]*))', re.IGNORECASE)
_ZONE_RULE = (
    r"FREQ=YEARLY|(INTERVAL|COUNT|UNTIL|WKST|BY(MONTH|DAY|MONTHDAY))=.*|BY(HOUR|MINUTE)=\d+"
)
_TIME = re.compile(r"\d{8}(T\d{6}Z?)?", re.ASCII | re.IGNORECASE)
_read_duration: Callable[[str], timedelta] = vDuration.from_ical
_known_zones = cache(available_timezones)


class Line(NamedTuple):
    parameters: str
    value: str


class Length(NamedTuple):
    """Days go by the clock face, and the rest is exact: P1D and PT24H differ twice a year."""

    days: timedelta = timedelta()
    exact: timedelta = timedelta()

    @classmethod
    def between(cls, start: date, end: date) -> "Length":
        if isinstance(start, datetime) and isinstance(end, datetime):
            return cls(exact=end.astimezone(UTC) - start.astimezone(UTC))
        return cls(days=timedelta(end.toordinal() - start.toordinal()))

    @classmethod
    def read(cls, name: str, text: str) -> "Length":
        try:
            whole = _read_duration(text.upper())
            days = _read_duration(text.upper().partition("T")[0])
        except (ValueError, OverflowError):
            raise unreadable(name, text) from None
        return cls(days, whole - days)

    @property
    def total(self) -> timedelta:
        return self.days + self.exact


@cache
def _line_pattern(name: str) -> re.Pattern[bytes]:
    return re.compile(rb'\n%b((?:;(?:"[^"\n]*"|[^":\n])*+)?):([^\n]*)' % name.encode(), re.I)


class Component:
    __slots__ = ("body", "complete", "file")

    def __init__(self, file: "CalendarFile", body: bytes, complete: bool) -> None:
        self.file, self.body, self.complete = file, body, complete

    def raw(self, name: str) -> bytes:
        found = _line_pattern(name).search(self.body)
        return found[2].strip() if found else b""

    def lines(self, name: str) -> list[Line]:
        if not (found := _line_pattern(name).findall(self.body)):
            return []
        try:
            return [
                Line(parameters.decode(), value.decode().strip()) for parameters, value in found
            ]
        except UnicodeDecodeError:
            raise Invalid(_("Its text is not UTF-8, which calendar files must be.")) from None

    def text(self, name: str) -> str:
        lines = self.lines(name)
        return unescape_backslash(lines[0].value) if lines else ""

    def times(self, name: str) -> list[date]:
        """Dates, and aware times. Of a period, its start."""
        return [
            self._time(name, line.parameters, value.partition("/")[0].strip())
            for line in self.lines(name)
            for value in line.value.split(",")
            if value
        ]

    def time(self, name: str) -> date | None:
        return next(iter(self.times(name)), None)

    def length(self, start: date) -> Length:
        if end := self.time("DTEND"):
            return Length.between(start, end)
        text = self.text("DURATION")
        return Length.read("DURATION", text) if text else Length()

    def period_lengths(self) -> dict[date, Length]:
        """Of the dates in RDATE that have an end or a duration of their own."""
        lengths = {}
        for parameters, values in self.lines("RDATE"):
            for first, rest in re.findall(r"(?:^|,) *+([^,/]++)/([^,]++)", values):
                start = self._time("RDATE", parameters, first.strip())
                if "P" in rest.upper():
                    lengths[start] = Length.read("RDATE", rest)
                else:
                    lengths[start] = Length.between(start, self._time("RDATE", parameters, rest))
        return lengths

    def _time(self, name: str, parameters: str, text: str) -> date:
        moment = read_time(name, text)
        if not isinstance(moment, datetime) or moment.tzinfo:
            return moment
        named = _TZID.search(parameters)
        zone = self.file.zone(named[1] or named[2] or "") if named else get_default_timezone()
        return moment.replace(tzinfo=zone)


class CalendarFile:
    def __init__(self, data: bytes) -> None:
        data = data.replace(b"\r", b"" if b"\n" in data else b"\n")
        # Lines may be folded inside a letter, so they are joined before they are decoded.
        data = re.sub(rb"\n[ \t]", b"", b"\n" + data)
        if not re.search(rb"BEGIN:VCALENDAR", data[:4096], re.IGNORECASE):
            message = _("This is not a calendar file (.ics, in UTF-8). Unpack it if it is a ZIP.")
            raise Invalid(message, field="file")
        self.events = self._components(data, "VEVENT")
        self.tasks = self._components(data, "VTODO")
        self._defined = {zone.raw("TZID"): zone for zone in self._components(data, "VTIMEZONE")}
        self._zones: dict[str, tzinfo | None] = {}

    def zone(self, name: str) -> tzinfo:
        if name not in self._zones:
            self._zones[name] = _standard_zone(name) or self._defined_zone(name)
        if not (zone := self._zones[name]):
            raise Invalid(_("Its time zone “%s” is unknown.") % name[:80])
        return zone

    def _defined_zone(self, name: str) -> tzinfo | None:
        escaped = name.replace(",", r"\,")
        defined = self._defined.get(name.encode()) or self._defined.get(escaped.encode())
        if not defined or len(defined.body) > _LONGEST_ZONE:
            return None
        parts = [part for rule in defined.lines("RRULE") for part in rule.value.split(";")]
        if not all(re.fullmatch(_ZONE_RULE, part) for part in parts if part):
            return None
        with suppress(ValueError, KeyError, TypeError, AssertionError):
            component = Timezone.from_ical(b"BEGIN:VTIMEZONE%b\nEND:VTIMEZONE" % defined.body)
            if isinstance(component, Timezone):
                zone: tzinfo = component.to_tz(lookup_tzid=False)
                return zone
        return None

    def _components(self, data: bytes, name: str) -> list[Component]:
        begin, end = (re.compile(rf"\n{edge}:{name}".encode(), re.I) for edge in ("BEGIN", "END"))
        _head, *chunks = begin.split(data, maxsplit=MOST_ENTRIES + 1)
        if len(chunks) > MOST_ENTRIES:
            raise TooMuch
        components = []
        for chunk in chunks:
            body, *rest = end.split(chunk, maxsplit=1)
            components.append(Component(self, b"".join(_ALARM.split(body)[::2]), bool(rest)))
        return components


def read_time(name: str, text: str) -> date:
    try:
        if found := _TIME.fullmatch(text):
            return (datetime if found[1] else date).fromisoformat(text.upper())
    except ValueError:
        pass
    raise unreadable(name, text)


def unreadable(name: str, text: str) -> Invalid:
    return Invalid(_("Its %(line)s can't be read: “%(text)s”.") % {"line": name, "text": text[:80]})


def _standard_zone(name: str) -> tzinfo | None:
    """By its IANA or Windows name. Thunderbird puts a path of its own in front."""
    parts = WINDOWS_TO_OLSON.get(name, name).split("/")
    endings = ("/".join(parts[-length:]) for length in (3, 2, 1))
    return next((ZoneInfo(ending) for ending in endings if ending in _known_zones()), None)
