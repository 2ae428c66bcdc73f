import csv
from contextlib import suppress
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from novaberg_admin.errors import Invalid
from tests.timeline.clock import calendar, plain
from timeline.calendars.limits import TooMuch
from timeline.calendars.reading import read
from timeline.calendars.rules import Window

OWN = Path(__file__).parent / "calendars"
SHARED = Path(__file__).parents[3] / "shared/cases/calendars"
TODAY = date(2026, 5, 20)
GOOD = "UID:good|SUMMARY:Gut|DTSTART:20260603T100000"
ZONE = (
    "BEGIN:VTIMEZONE|TZID:Eigene\\, Zone|BEGIN:STANDARD|DTSTART:16011028T030000|"
    "RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10|TZOFFSETFROM:+0400|TZOFFSETTO:+0300|END:STANDARD|"
    "BEGIN:DAYLIGHT|DTSTART:16010325T020000|RRULE:FREQ=YEARLY;BYHOUR=2;BYDAY=-1SU;BYMONTH=3|"
    "TZOFFSETFROM:+0300|TZOFFSETTO:+0400|END:DAYLIGHT|END:VTIMEZONE|"
)


def items(data, *window):
    reading = read(data, Window(*window), TODAY)
    assert reading.skipped == []
    return [item for event in reading.events for item in event.items]


def labels(*events, window=()):
    return [item.period.label for item in items(calendar(*events, head=ZONE), *window)]


@pytest.mark.parametrize("folder", [OWN, SHARED], ids=["own", "shared"])
def test_each_case_gives_its_rows(folder):
    if not folder.exists():
        pytest.skip("The shared calendar cases are absent.")
    with (folder / "expected.tsv").open(encoding="utf-8") as table:
        _heading, *expected = csv.reader(table, delimiter="\t")
    found = [
        [path.relative_to(folder).as_posix(), item.title, start, end or "", precision]
        for path in folder.rglob("*.ics")
        for item in items(path.read_bytes(), date(2019, 1, 1), date(2027, 12, 31))
        for start, precision, end in [plain(item.period)]
    ]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("DTSTART:20260331T223000Z", ["1 Apr 2026, 00:30"]),
        (
            "dtstart;tzid=America/New_York:20260603t100000|duration:PT90M",
            ["3 Jun 2026, 16:00–17:30"],
        ),
        ('DTSTART;TZID="Eigene, Zone":20260603T100000', ["3 Jun 2026, 08:00"]),
        (
            "DTSTART;TZID=/mozilla.org/20050126_1/Europe/London:20260603T100000",
            ["3 Jun 2026, 11:00"],
        ),
        ("DTSTART:20260603T100000|DTEND:20260603T100000", ["3 Jun 2026, 10:00"]),
        ("DTSTART:20260603|DTEND:20260603", ["3 Jun 2026"]),
        ("DTSTART:20260603|DURATION:P1W", ["3–9 Jun 2026"]),
        ("DTSTART:20260603|STATUS:CANCELLED", []),
        ("DTSTART:20260603|BEGIN:VALARM|DURATION:P5D|END:VALARM", ["3 Jun 2026"]),
        ("DTSTART:20260603|RDATE;VALUE=DATE:20260701,20260603", ["3 Jun 2026", "1 Jul 2026"]),
        ("DTSTART:20260603|RRULE:FREQ=YEARLY;COUNT=2", ["3 Jun 2026", "3 Jun 2027"]),
        ("DTSTART:20260603|RRULE:FREQ=MONTHLY;BYMONTH=2;BYMONTHDAY=30", ["3 Jun 2026"]),
        (
            "DTSTART:20260510|RRULE:FREQ=YEARLY;BYMONTH=5;BYDAY=2SU",
            ["10 May 2026", "9 May 2027", "14 May 2028"],
        ),
        (
            "DTSTART:20260603T100000|RRULE:FREQ=DAILY;UNTIL=20260605|EXDATE;VALUE=DATE:20260604",
            ["3 Jun 2026, 10:00", "5 Jun 2026, 10:00"],
        ),
        (
            "DTSTART;TZID=Europe/Berlin:20260328T023000|RRULE:FREQ=DAILY;COUNT=2",
            ["28 Mar 2026, 02:30", "29 Mar 2026, 03:30"],
        ),
        ("DTSTART:20260604|RECURRENCE-ID:20260603", ["4 Jun 2026"]),
        ("DTSTART:20260328T100000|DURATION:P1DT1H", ["28 Mar 2026, 10:00 – 29 Mar 2026, 11:00"]),
        ("DTSTART:20260328T100000|DURATION:PT24H", ["28 Mar 2026, 10:00 – 29 Mar 2026, 11:00"]),
        (
            "DTSTART:20260603T100000|DURATION:PT1H"
            "|RDATE;VALUE=PERIOD:20260604T080000Z/PT2H,20260605T080000Z/20260605T083000Z",
            ["3 Jun 2026, 10:00–11:00", "4 Jun 2026, 10:00–12:00", "5 Jun 2026, 10:00–10:30"],
        ),
        (
            "DTSTART;TZID=GMT Standard Time:20260328T000000|X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"
            "|DTEND;TZID=GMT Standard Time:20260330T000000|RRULE:FREQ=WEEKLY;COUNT=2",
            ["28–29 Mar 2026", "4–5 Apr 2026"],
        ),
        ("DTSTART:20260603|RRULE:FREQ=DAILY;UNTIL=20260603T220000Z", ["3 Jun 2026", "4 Jun 2026"]),
        ("DTSTART:20260603|RRULE:FREQ=DAILY;UNTIL=20260603T215959Z", ["3 Jun 2026"]),
        ("DTSTART:20260603|RRULE:FREQ=DAILY;UNTIL=20260603T040000Z", ["3 Jun 2026"]),
        (
            "DTSTART;TZID=Europe/Berlin:20260603T100000|RRULE:FREQ=HOURLY;INTERVAL=2;COUNT=2"
            "|EXDATE;TZID=Europe/Berlin:20260603T120000",
            ["3 Jun 2026, 10:00"],
        ),
        (
            'DTSTART;TZID="(UTC+01:00) Amsterdam, Berlin, Bern, Rom, Wien":20260603T100000',
            ["3 Jun 2026, 10:00"],
        ),
        ("DTSTART;TZID=(UTC) Dublin, Lissabon:20260603T100000", ["3 Jun 2026, 11:00"]),
        ("DTSTART;TZID=(GMT+09:00) Osaka, Tokyo:20260603T100000", ["3 Jun 2026, 03:00"]),
    ],
)
def test_times(lines, expected):
    assert labels(f"UID:1|SUMMARY:A|{lines}") == expected


WEEKLY = "UID:1|SUMMARY:Chor|DTSTART:20260316T190000|RRULE:FREQ=WEEKLY;COUNT=4"
ONWARD = "UID:1|RECURRENCE-ID;RANGE=THISANDFUTURE:20260323T190000"


def test_a_change_from_one_date_on_reaches_the_later_ones():
    moved = f"{ONWARD}|SUMMARY:Probe|DTSTART:20260324T180000|DURATION:PT2H"
    once = "UID:1|RECURRENCE-ID:20260330T190000|SUMMARY:Konzert|DTSTART:20260401"
    assert [(item.title, item.period.label) for item in items(calendar(WEEKLY, moved, once))] == [
        ("Chor", "16 Mar 2026, 19:00"),
        ("Probe", "24 Mar 2026, 18:00–20:00"),
        ("Konzert", "1 Apr 2026"),
        ("Probe", "7 Apr 2026, 18:00–20:00"),
    ]
    assert labels(WEEKLY, moved, window=[date(2026, 4, 1)]) == ["7 Apr 2026, 18:00–20:00"]
    assert labels(WEEKLY, f"{ONWARD}|DTSTART:20260324")[-1] == "7 Apr 2026"
    assert labels(WEEKLY, f"{ONWARD}|STATUS:CANCELLED") == ["16 Mar 2026, 19:00"]


@pytest.mark.parametrize(("sequence", "number"), [(1, 3), (2, 4)])
def test_an_exception_goes_with_its_date_unless_it_is_as_recent(sequence, number):
    moved = f"UID:1|RECURRENCE-ID:20260323T190000|DTSTART:20260324|SEQUENCE:{sequence}"
    assert len(labels(f"{WEEKLY}|EXDATE:20260323T190000|SEQUENCE:2", moved)) == number


def test_the_window_bounds_only_repeating_events():
    weekly = "UID:1|DTSTART:19900101T100000|RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR"
    found = labels(weekly, GOOD, window=(date(2030, 1, 1), date(2030, 1, 14)))
    assert found == ["7 Jan 2030, 10:00", "11 Jan 2030, 10:00", "3 Jun 2026, 10:00"]
    endless = labels("UID:1|DTSTART:19900120|RRULE:FREQ=MONTHLY")
    assert (endless[0], endless[-1]) == ("20 May 2025", "20 May 2028")


@pytest.mark.parametrize("ending", [b"\n", b"\r", b"\r\r\n"])
def test_line_endings(ending):
    data = calendar(f"{GOOD}|LOCATION:Neu-| Ulm")
    assert [item.details for item in items(data.replace(b"\r\n", ending))] == ["Neu-Ulm"]


def test_texts():
    [item] = items(
        calendar(rf"{GOOD}|DESCRIPTION;ALTREP=\"a:b\":a\, b\nc|LOCATION:Ulm".replace('\\"', '"'))
    )
    assert item.details == "a, b\nc\n\nUlm"
    [item] = items(calendar(f"DTSTART:20260603|SUMMARY:{'ä' * 300}"))
    assert (len(item.title), item.details) == (255, "ä" * 300)


def test_a_uid_that_is_shared_or_absent_loses_no_event():
    days = [f"{uid}DTSTART:2026060{day}" for uid, day in [("UID:1|", 1), ("UID:1|", 2), ("", 3)]]
    assert labels(*days, days[0]) == ["1 Jun 2026", "2 Jun 2026", "3 Jun 2026"]
    assert labels(f"{days[0]}|SEQUENCE:2", days[1]) == ["1 Jun 2026"]


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        ("SUMMARY:Annas Geburtstag|DTSTART:19800603|RRULE:FREQ=YEARLY", "geburtstag"),
        ("SUMMARY:Anna|CATEGORIES:Birthday|DTSTART:19800603|RRULE:FREQ=YEARLY", "geburtstag"),
        ("SUMMARY:Hochzeit|DTSTART:19800603|RRULE:FREQ=YEARLY;BYMONTHDAY=3;BYMONTH=6", "jahrestag"),
        ("SUMMARY:Geburtstagsfeier|DTSTART:20260603", "erinnerung"),
        (GOOD, "termin"),
        (f"{GOOD}|X-NOVABERG-TYPE:erinnerungs_anker", "termin"),
    ],
)
def test_likely_types(lines, name):
    assert [event.type for event in read(calendar(lines), Window(), TODAY).events] == [name]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("LOCATION:Ulm", "no start"),
        ("DTSTART:20260230", "DTSTART can't be read"),
        ("DTSTART:20260603|DTEND:20260601", "before the start"),
        ("DTSTART:20260329T023000", "doesn't exist"),
        ("DTSTART:00010101T000000Z", "year must be"),
        ("DTSTART:20260603|DURATION:P99999999D", "beyond the calendar"),
        ("DTSTART;TZID=Mond:20260603T100000", "“Mond” is unknown"),
        ("DTSTART:20260603|RRULE:FREQ=OFT", "RRULE can't be read"),
        ("DTSTART:20260603|RRULE:FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30", "not supported"),
        ("DTSTART:20260603|RRULE:FREQ=DAILY;BYSETPOS=2", "not supported"),
        ("DTSTART:P1D", "DTSTART can't be read"),
        ("DTSTART:20260603|RRULE:FREQ=DAILY;INTERVAL=0", "RRULE can't be read"),
        ("DTSTART:20260603|RRULE:FREQ=WEEKLY;BYDAY=XX", "RRULE can't be read"),
        ("DTSTART:20260603|DESCRIPTION:a\x00b", "NUL"),
        ("DTSTART:20260603|DESCRIPTION:LATIN", "not UTF-8"),
    ],
)
def test_a_bad_event_is_skipped_with_its_reason(lines, reason):
    data = calendar(f"UID:1|SUMMARY:Schlecht|{lines}", GOOD).replace(b"LATIN", b"M\xfcller")
    reading = read(data, Window(), TODAY)
    assert [event.origin.title for event in reading.events] == ["Gut"]
    assert [(title, reason in why) for title, why in reading.skipped] == [("Schlecht", True)]


def test_a_file_that_is_cut_off_says_so():
    reading = read(calendar(GOOD, GOOD.replace("good", "cut"))[:-32], Window(), TODAY)
    assert (len(reading.events), "cut off" in reading.skipped[0].reason) == (1, True)


@pytest.mark.parametrize(
    "events",
    [
        ["DTSTART:20260603T100000|RRULE:FREQ=SECONDLY"],
        ["DTSTART:20260603|RRULE:FREQ=WEEKLY;COUNT=50001"],
        [f"UID:{n}|DTSTART:20260603|RRULE:FREQ=DAILY;COUNT=25001" for n in range(2)],
        ["DTSTART:20260603"] * 50_001,
    ],
    ids=["endless", "counted", "together", "single"],
)
def test_too_many_entries_refuse_the_file(events):
    with pytest.raises(TooMuch):
        read(calendar(*events), Window(), TODAY)


def test_the_limit_is_on_the_text_that_the_entries_would_hold():
    long = f"DTSTART:20260603|RRULE:FREQ=DAILY;COUNT=500|DESCRIPTION:{'ä' * 25_000}"
    with pytest.raises(TooMuch, match="20 MB of text"):
        read(calendar(long), Window(), TODAY)


def test_a_files_own_zone_is_not_known_to_the_next_file():
    event = 'DTSTART;TZID="Eigene, Zone":20260603T100000'
    assert labels(event) == ["3 Jun 2026, 08:00"]
    assert read(calendar(event), Window(), TODAY).unknown_zones == ["Eigene, Zone"]
    [assumed] = read(calendar(event), Window(), TODAY, assume_zone=True).events
    assert assumed.origin.period.label == "3 Jun 2026, 10:00"


def test_a_date_that_is_moved_out_of_the_window_is_not_taken_for_cancelled():
    moved = "UID:1|RECURRENCE-ID:20260323T190000|DTSTART:20260601T190000"
    window = date(2026, 3, 20), date(2026, 3, 25)
    assert labels(WEEKLY, moved, window=window) == ["1 Jun 2026, 19:00"]


@given(st.text('ab ä\\nN,;:%2C"\n\u2028', min_size=1).map("x{}x".format))
def test_text_stays_as_it_was_written(text):
    escaped = text.translate({92: "\\\\", 10: "\\n", 44: "\\,", 59: "\\;"})
    assert items(calendar(f"{GOOD}|DESCRIPTION:{escaped}"))[0].details == text


@pytest.mark.slow
def test_many_rules_that_never_match_refuse_the_file():
    never = "DTSTART:20260603|RRULE:FREQ=MONTHLY;BYMONTH=2;BYMONTHDAY=30"
    with pytest.raises(TooMuch, match="never give a date"):
        read(calendar(*[f"UID:{n}|{never}" for n in range(5000)]), Window(), TODAY)


SAMPLE = calendar(
    'UID:1|SUMMARY:A|DTSTART;TZID="Eigene, Zone":20260603T100000|DURATION:PT1H'
    "|RRULE:FREQ=MONTHLY;BYDAY=1WE;UNTIL=20261231T000000Z|EXDATE:20260701T060000Z",
    "UID:1|RECURRENCE-ID:20260805T060000Z|DTSTART:20260806|DTEND:20260808",
    head=ZONE,
)


@given(st.lists(st.tuples(st.integers(0, len(SAMPLE) - 1), st.sampled_from(b'09-;:=,"\nTZ\xff'))))
def test_a_damaged_file_is_read_or_refused(damage):
    data = bytearray(SAMPLE)
    for position, byte in damage:
        data[position] = byte
    with suppress(Invalid, TooMuch):
        for event in read(bytes(data), Window(), TODAY).events:
            assert all(item.period.start < item.period.until for item in event.items)


@pytest.mark.parametrize(
    ("planned", "sequence", "days"),
    [("0603", 1, [2, 9]), ("0603", 2, [2, 4, 9]), ("0602", 1, [4, 9])],
    ids=["left the series", "as new as the series", "still in the series"],
)
def test_an_older_exception_counts_only_while_its_date_is_in_the_series(planned, sequence, days):
    series = "UID:1|SUMMARY:Chor|DTSTART:20260602T190000|RRULE:FREQ=WEEKLY;COUNT=2|SEQUENCE:2"
    moved = f"UID:1|SUMMARY:Chor|RECURRENCE-ID:2026{planned}T190000|DTSTART:20260604T190000"
    found = items(calendar(series, f"{moved}|SEQUENCE:{sequence}"))
    assert sorted(item.period.start.day for item in found) == days
