"""A pair's timeline as a calendar file, which is read by key, a page at a time."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from functools import cache
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.timezone import get_default_timezone, now
from icalendar import Timezone
from icalendar.parser import Contentline

from novaberg_admin.access.grants import Access
from timeline import office
from timeline.models import Entry
from timeline.periods import DAY
from timeline.schedule import selected
from timeline.types import Flags

TYPE = "X-NOVABERG-TYPE"
PRECISION = "X-NOVABERG-PRECISION"
OFFICE_DAY = "X-NOVABERG-OFFICE-DAY"
PAGE_SIZE = 1000

_HEAD = b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Novaberg Admin//Timeline//EN\r\n"
_ZONE_ENDS = date(2100, 1, 1)
_ESCAPES = str.maketrans({"\\": r"\\", ";": r"\;", ",": r"\,", "\n": r"\n", "\r": r"\n"})
_FOOT = b"END:VCALENDAR\r\n"


def uid(entry: Entry) -> str:
    """With the moment of its creation, since another installation has the same ids."""
    return f"{entry.pk}-{entry.written_at.timestamp():.6f}@novaberg-admin"


def download(access: Access) -> StreamingHttpResponse:
    pages = _pages(access)
    # The first page is read now, while a failure can still be answered with its status.
    body = chain([_HEAD, _local_zone(), next(pages)], pages, [_FOOT])
    name = slugify(f"timeline {access.user_id} {access.character_id}")
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.ics") or ""}
    return StreamingHttpResponse(body, content_type="text/calendar; charset=utf-8", headers=headers)


@cache
def _local_zone() -> bytes:
    zone: bytes = Timezone.from_tzinfo(get_default_timezone(), last_date=_ZONE_ENDS).to_ical()
    return zone


def _pages(access: Access) -> Iterator[bytes]:
    office_days, stamp, last = office.remembered(access), now(), 0
    rows = selected(access, office_days).order_by("pk")
    while True:
        page = list(rows.filter(pk__gt=last)[:PAGE_SIZE])
        yield b"".join(
            Contentline(line).to_ical() + b"\r\n"  # type: ignore[no-untyped-call]
            for entry in page
            for line in _lines(entry, office.flags_of(entry, office_days), stamp)
        )
        if len(page) < PAGE_SIZE:
            return
        last = page[-1].pk


def _lines(entry: Entry, flags: Flags, stamp: datetime) -> Iterator[str]:
    period = entry.period
    yield "BEGIN:VEVENT"
    yield f"UID:{uid(entry)}"
    yield _time("DTSTAMP", stamp)
    yield _text("SUMMARY", entry.title)
    if entry.details:
        yield _text("DESCRIPTION", entry.details)
    if period.timed:
        yield _time("DTSTART", period.start, entry.yearly)
        if period.end:
            yield _time("DTEND", period.end, entry.yearly)
    else:
        yield f"DTSTART;VALUE=DATE:{_digits(period.first_day)}"
        yield f"DTEND;VALUE=DATE:{_digits(period.last_day + DAY)}"
    if entry.yearly:
        is_leap_day = (period.start.month, period.start.day) == (2, 29)
        yield "RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=-1" if is_leap_day else "RRULE:FREQ=YEARLY"
    yield f"TRANSP:{'OPAQUE' if flags.binding else 'TRANSPARENT'}"
    yield _text(TYPE, entry.type)
    yield f"{PRECISION}:{period.precision.value}"
    if office.is_office_day(entry.type, flags):
        yield f"{OFFICE_DAY}:TRUE"
    yield "END:VEVENT"


def _text(name: str, text: str) -> str:
    r"""icalendar's own escaping would turn the path C:\Neu into two lines."""
    return name + ":" + text.replace("\r\n", "\n").translate(_ESCAPES)


def _time(name: str, moment: datetime, yearly: bool = False) -> str:
    """UTC is exact even in the repeated hour, but a yearly entry keeps to the local clock."""
    if yearly and moment.tzinfo is get_default_timezone():
        return f"{name};TZID={moment.tzinfo}:{_digits(moment)}T{moment:%H%M%S}"
    moment = moment.astimezone(UTC)
    return f"{name}:{_digits(moment)}T{moment:%H%M%S}Z"


def _digits(day: date) -> str:
    return f"{day.year:04}{day:%m%d}"
