from contextlib import suppress

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from novaberg_admin.errors import Invalid
from tests.timeline.clock import at, period, periods, seeded
from timeline.dates.field import Direction, read_change, read_date, read_end, read_period
from timeline.dates.phrases import find_phrases

NOW = at("2026-05-20T12:00")  # a Wednesday

READINGS = {
    ("day", "3 Jun 2026"): "3.6.|3.6|03.06.2026|3. 6. 2026|3.6.26|2026-06-03|2026/6/3|20260603"
    "|3. Juni|3 JUNE 2026|June 3rd, 2026|am Mittwoch, den 3.6.|Mi. 3.6.2026|in 2 Wochen|3-Jun-26",
    ("day", "3 Feb 2027"): "3.2.|3 Feb",
    ("day", "29 Feb 2028"): "29.2.",
    ("day", "3 Jun 1985"): "3.6.85",
    ("day", "25 Jun 2026"): "25/06/2026|06/25/2026|25-06-2026",
    ("day", "20 May 2026"): "heute|Mittwoch|20.5.",
    ("day", "27 May 2026"): "nächsten Mittwoch|next Wednesday|in einer Woche",
    ("day", "18 May 2026"): "vorgestern|letzten Montag|2 days ago|vor 2 Tagen",
    ("month", "June 2026"): "Juni 2026|im Juni|2026-06|06/2026|6.2026|next month",
    ("month", "March 2027"): "März|MÄRZ 2027|Maerz|Ma\u0308rz",
    ("quarter", "Q3 2026"): "Q3 2026|q3|Q3/26|2026-Q3|3. Quartal 2026|nächstes Quartal",
    ("year", "2026"): "2026| 2026 |dieses Jahr",
    ("hour", "21 May 2026, 14:00"): "morgen 14 Uhr|tomorrow at 2pm|14 Uhr morgen|21.5. um 14h",
    ("minute", "22 May 2026, 09:30"): "Freitag 9:30|Fr 9.30 Uhr|22.5. 9.30|22.5.2026, 09:30"
    "|friday 9:30 am|2026-05-22T09:30|2026-05-22 09:30:00|2026-05-22T07:30:00.000Z"
    "|2026-05-22T03:30-04:00|2026-05-22 09:30+02:00|2026-05-22 03:30:00-04:00|22. Mai 9 Uhr 30",
    ("day", "4–9 Aug 2026"): "4.-9.8.2026|4.–9. August|vom 4.8. bis zum 9.8.2026|Aug 4-9, 2026"
    "|2026-08-04 - 2026-08-09|4 to 9 Aug",
    ("day", "28 Dec 2026 – 3 Jan 2027"): "28.12.-3.1.|28.12.-3.1.2027",
    ("month", "June 2026 – August 2026"): "Juni bis August|Jun-Aug 2026",
    ("hour", "21 May 2026, 14:00–16:00"): "morgen 14-16 Uhr|tomorrow 2-4pm|21.5. von 14 bis 16 Uhr",
    ("hour", "21 May 2026, 09:00–23:00"): "tomorrow 9 am to 11 pm",
    ("minute", "21 May 2026, 14:00–15:30"): "morgen 14:00-15:30|2026-05-21 14:00-15:30",
}


@pytest.mark.parametrize(("reading", "texts"), READINGS.items())
def test_readings(reading, texts):
    found = {text: read_period(text, NOW) for text in texts.split("|")}
    assert {text: (each.precision, each.label) for text, each in found.items()} == dict.fromkeys(
        found, reading
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Enter a date"),
        ("31.6.2026", "June 2026 has no day 31"),
        ("29.2.2026", "February 2026 has no day 29"),
        ("2026-02-30T10:00", "February 2026 has no day 30"),
        ("3.13.2026", "no month 13"),
        ("Q5 2026", "quarters 1 to 4"),
        ("morgen 25 Uhr", "not a time of day"),
        ("03/06/2026", "day/month or month/day"),
        ("Montag, 3.6.2026", "another weekday"),
        ("9.-4.8.2026", "before the start"),
        ("29.3.2026 2:30", "doesn't exist"),
        ("25.10.2026 02:30", "exists twice"),
        ("2026-10-25T02:30", "exists twice"),
        ("1.1.0000", "year must be"),
        ("morgen Anna 14 Uhr", "not a date"),
        ("29. Februar 2026", "calendar has no"),
        ("irgendwann", "not a date"),
        ("Juni 2026 14 Uhr", "not a date"),
        ("3.6. " * 30, "at most 100"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(Invalid, match=cause) as refusal:
        read_period(text, NOW, field="when")
    assert refusal.value.field == "when"


@pytest.mark.parametrize(
    ("start", "precision", "text", "label"),
    [
        ("2027-06-03T14:00", "hour", "15:30", "3 Jun 2027, 14:00–15:30"),
        ("2027-06-03T22:00", "hour", "24 Uhr", "3 Jun 2027, 22:00 – 4 Jun 2027, 00:00"),
        ("2027-06-03T22:00", "hour", "01:00", "3 Jun 2027, 22:00 – 4 Jun 2027, 01:00"),
        ("2027-06-03", "day", "5.6.", "3–5 Jun 2027"),
        ("2027-06-03", "day", "Juli", "3 Jun – 31 Jul 2027"),
    ],
)
def test_an_end_is_read_from_its_start(start, precision, text, label):
    assert read_end(text, period(start, precision), NOW).label == label


@pytest.mark.parametrize(
    "text",
    ["nächste Woche", "Ostern", "in zwei Wochen", "3.6.40", "3.6.36", "KW 30", "morgen um halb 3"],
)
def test_a_field_reads_as_the_butler_does(text):
    assert read_period(text, NOW) == find_phrases(f"Termin: {text}", NOW)[0].period


@pytest.mark.parametrize(
    ("text", "direction", "labels"),
    [
        ("17.12.", Direction.AHEAD, ["17 Dec 2026", "17 Dec 2025"]),
        ("17.12.", Direction.NEAREST, ["17 Dec 2025", "17 Dec 2026"]),
        ("Freitag", Direction.BACK, ["15 May 2026", "22 May 2026"]),
        ("29.2.", Direction.THIS_YEAR, ["29 Feb 2024"]),
        ("gestern", Direction.AHEAD, ["19 May 2026"]),
    ],
)
def test_the_direction_orders_the_readings(text, direction, labels):
    assert [found.label for found in read_date(text, NOW, direction).periods] == labels


@pytest.mark.parametrize(
    ("text", "label"),
    [("15:00", "3 Jun 2027, 15:00"), ("11.2.", "11 Feb 2027, 09:30"), ("Juli", "July 2026")],
)
def test_a_change_keeps_the_half_that_was_not_typed(text, label):
    assert read_change(text, period("2027-06-03T09:30", "minute"), NOW).label == label


@seeded
@given(periods())
def test_a_label_reads_as_its_period(found):
    assume(not any(each and each.hour == 2 for each in (found.start, found.end)))
    read = read_period(found.label, NOW)
    assert (read.start, read.end) == (found.start, found.end)


WORDS = "3 31 0 2026 9999 . : - / t z + q uhr pm juni fr morgen bis in jahren ² ٣ 24:00"


@seeded
@given(st.lists(st.sampled_from([*WORDS.split(), " ", " "]), max_size=9).map("".join))
def test_any_text_is_a_period_or_a_refusal(text):
    with suppress(Invalid):
        found = read_period(text, NOW)
        assert found.start < found.until
