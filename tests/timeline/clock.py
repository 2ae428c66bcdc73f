from datetime import datetime
from zoneinfo import ZoneInfo

from hypothesis import settings
from hypothesis import strategies as st

from timeline.periods import Period, Precision

BERLIN = ZoneInfo("Europe/Berlin")
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def at(text):
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=BERLIN)


def period(start, precision="minute", end=None):
    return Period.checked(at(start), precision, end and at(end))


def plain(period):
    """A period as the start, precision and end that a table can state."""
    start, end = (each and f"{each:%Y-%m-%dT%H:%M}" for each in (period.start, period.end))
    return start, period.precision, end


@st.composite
def periods(draw):
    start = draw(st.integers(0, 2**31 - 1))
    length = draw(st.none() | st.integers(60, 10**5) | st.integers(60, 10**8))
    end = length and datetime.fromtimestamp(start + length, BERLIN)
    precision = draw(st.sampled_from(Precision))
    return Period.checked(datetime.fromtimestamp(start, BERLIN), precision, end)


def calendar(*events, head=""):
    """A calendar file. An event is its lines, separated by `|`."""
    blocks = "".join(f"BEGIN:VEVENT|{event}|END:VEVENT|" for event in events)
    return f"BEGIN:VCALENDAR|{head}{blocks}END:VCALENDAR|".replace("|", "\r\n").encode()
