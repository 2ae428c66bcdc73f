"""Cuts a file into events for icalendar to parse singly, so that a broken one harms no other."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from functools import cache, cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from icalendar import Event, vDuration
from icalendar.parser import unescape_backslash

from novaberg_admin.errors import Invalid
from timeline.calendars.limits import MOST_ENTRIES, Budget
from timeline.calendars.zones import Zones

_ALARM = re.compile(rb"\n(?:BEGIN|END):VALARM", re.IGNORECASE)
_TEXT_LINE = re.compile(rb"\n(?:SUMMARY|DESCRIPTION|LOCATION)[;:].+", re.IGNORECASE)
_TIME_LINE = re.compile(
    rb"\n(?:DTSTART|DTEND|DURATION|RRULE|RDATE|EXDATE|RECURRENCE-ID)[;:].*[^:\s]", re.IGNORECASE
)
# Outlook leaves a name unquoted even if it holds a colon.
_TZID = re.compile(rb';TZID=(?:"([^"]*)"|([^;"]*)(?=;|:\d{8}))', re.IGNORECASE)
_read_duration: Callable[[str], timedelta] = vDuration.from_ical


class Length(NamedTuple):
    """Days go by the clock face, and the rest is exact: P1D and PT24H differ twice a year."""

    days: timedelta = timedelta()
    exact: timedelta = timedelta()

    @classmethod
    def between(cls, start: date, end: date) -> "Length":
        if isinstance(start, datetime) and isinstance(end, datetime):
            return cls(exact=end.astimezone(UTC) - start.astimezone(UTC))
        return cls(days=timedelta(end.toordinal() - start.toordinal()))

    @property
    def total(self) -> timedelta:
        return self.days + self.exact


class Component:
    """One VEVENT. Only the lines that we need are parsed, and only when they are asked for."""

    def __init__(self, block: bytes, zones: Zones) -> None:
        self._block, self._zones = block, zones

    def raw(self, name: str) -> bytes:
        return raw(self._block, name)

    def loose_text(self, name: str) -> str:
        return _loose_text(self._block, name)

    @cached_property
    def is_cancelled(self) -> bool:
        return self.says("STATUS", "CANCELLED")

    def says(self, name: str, value: str) -> bool:
        return self.raw(name).upper() == value.encode()

    def text(self, name: str) -> str:
        return str(next(iter(self.values(name)), "")).strip()

    def values(self, name: str) -> list[Any]:
        found = self._event.get(name, [])
        return found if isinstance(found, list) else [found]

    def times(self, name: str) -> dict[date, Length | None]:
        """Dates and aware times. One that starts a period comes with that period's length."""
        found: dict[date, Length | None] = {}
        for line in self.values(name):
            for value in getattr(line, "dts", [line]):
                first, last = value.dt if isinstance(value.dt, tuple) else (value.dt, None)
                start = self._zoned(name, line, first)
                if isinstance(last, date):
                    found[start] = Length.between(start, self._zoned(name, line, last))
                else:
                    found[start] = None if last is None else Length(exact=last)
        return found

    def time(self, name: str) -> date | None:
        return next(iter(self.times(name)), None)

    @cached_property
    def start(self) -> date:
        if not (start := self.time("DTSTART")):
            raise Invalid(_("It has no start."))
        return start

    @property
    def length(self) -> Length:
        if end := self.time("DTEND"):
            return Length.between(self.start, end)
        text = self.raw("DURATION").decode().upper() or "P"
        try:
            whole, days = _read_duration(text), _read_duration(text.partition("T")[0])
        except ValueError:
            raise self.unreadable("DURATION") from None
        return Length(days, whole - days)

    def unreadable(self, name: str) -> Invalid:
        values = {"line": name, "text": self.raw(name)[:80].decode(errors="replace")}
        return Invalid(_("Its %(line)s can't be read: “%(text)s”.") % values)

    def _zoned(self, name: str, line: Any, moment: object) -> date:
        if not isinstance(moment, date):
            raise self.unreadable(name)
        if isinstance(moment, datetime) and not moment.tzinfo:
            return moment.replace(tzinfo=self._zones.named(str(line.params.get("X-ZONE", ""))))
        return moment

    @cached_property
    def _event(self) -> Any:
        if not self._block.endswith(b"\nEND:VEVENT"):
            raise Invalid(_("It is cut off: the file may be incomplete."))
        lines = [*_TEXT_LINE.findall(self._block), *map(_tidied, _TIME_LINE.findall(self._block))]
        try:
            event = Event.from_ical(f"BEGIN:VEVENT{b''.join(lines).decode()}\nEND:VEVENT")
        except UnicodeDecodeError:
            raise Invalid(_("Its text is not UTF-8, which calendar files must be.")) from None
        except (ValueError, TypeError, AttributeError):
            raise Invalid(_("One of its lines can't be read.")) from None
        for name, _error in event.errors:
            raise self.unreadable(name) if name else Invalid(_("One of its lines can't be read."))
        return event


class CalendarFile:
    def __init__(self, data: bytes, assume_zone: bool) -> None:
        data = data.replace(b"\r", b"" if b"\n" in data else b"\n")
        # Lines may be folded inside a letter, so they are joined before they are decoded.
        data = re.sub(rb"\n[ \t]", b"", b"\n" + data)
        if not re.search(rb"BEGIN:VCALENDAR", data[:4096], re.IGNORECASE):
            message = _("This is not a calendar file (.ics, in UTF-8). Unpack it if it is a ZIP.")
            raise Invalid(message, field="file")
        self.events, self.tasks = _blocks(data, b"VEVENT"), _blocks(data, b"VTODO")
        defined = {_loose_text(block, "TZID"): block for block in _blocks(data, b"VTIMEZONE")}
        self.zones = Zones(defined, assume_zone)


def raw(block: bytes, name: str) -> bytes:
    """A line's value as it is written, which even a broken event has."""
    found = _line(name).search(block)
    return found[1].strip() if found else b""


def _loose_text(block: bytes, name: str) -> str:
    text: str = unescape_backslash(raw(block, name)[:255].decode(errors="replace"))
    return text.replace("\0", "")


@cache
def _line(name: str) -> re.Pattern[bytes]:
    return re.compile(rb'\n%b(?:;(?:"[^"\n]*"|[^":\n])*+)?:(.*)' % name.encode(), re.IGNORECASE)


def _tidied(line: bytes) -> bytes:
    """icalendar wants times in capitals, and mustn't look up zones: `Zones` does."""
    head, colon, value = _TZID.sub(rb';X-ZONE="\1\2"', line, count=1).rpartition(b":")
    return head + colon + value.upper().replace(b" ", b"").rstrip(b",")


def _blocks(data: bytes, name: bytes) -> list[bytes]:
    """Each from its BEGIN to its END, if it has one, and without its alarms."""
    begin, end = b"\nBEGIN:" + name, b"\nEND:" + name
    _head, *chunks = re.split(begin, data, maxsplit=MOST_ENTRIES + 1, flags=re.IGNORECASE)
    Budget().check(len(chunks))
    blocks = []
    for chunk in chunks:
        body, *rest = re.split(end, chunk, maxsplit=1, flags=re.IGNORECASE)
        blocks.append(begin + b"".join(_ALARM.split(body)[::2]) + (end if rest else b""))
    return blocks
