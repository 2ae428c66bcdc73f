from datetime import UTC, date, datetime

import pytest
from django.utils import translation
from hypothesis import given

from novaberg_admin.errors import Invalid
from tests.timeline.clock import at, period, periods, plain, seeded
from timeline.periods import Period

naive = datetime.fromisoformat


@pytest.mark.parametrize(
    ("precision", "start", "until", "label"),
    [
        ("minute", "2026-08-19T14:35", "2026-08-19T14:36", "19 Aug 2026, 14:35"),
        ("hour", "2026-08-19T14:00", "2026-08-19T15:00", "19 Aug 2026, 14:00"),
        ("day", "2026-08-19", "2026-08-20", "19 Aug 2026"),
        ("month", "2026-08-01", "2026-09-01", "August 2026"),
        ("quarter", "2026-07-01", "2026-10-01", "Q3 2026"),
        ("year", "2026-01-01", "2027-01-01", "2026"),
    ],
)
def test_an_entry_starts_and_lasts_by_its_precision(precision, start, until, label):
    found = Period.checked(naive("2026-08-19T14:35:20"), precision)
    assert (found.start, found.end, found.until, found.label) == (at(start), None, at(until), label)


@pytest.mark.parametrize(
    ("precision", "end", "stored", "label"),
    [
        ("day", "2026-08-04", None, "4 Aug 2026"),
        ("day", "2026-08-09", "2026-08-09T23:59", "4–9 Aug 2026"),
        ("day", "2026-09-02", "2026-09-02T23:59", "4 Aug – 2 Sep 2026"),
        ("day", "2027-01-02", "2027-01-02T23:59", "4 Aug 2026 – 2 Jan 2027"),
        ("month", "2026-09-02", "2026-09-30T23:59", "August 2026 – September 2026"),
        ("minute", "2026-08-04T10:30", "2026-08-04T10:30", "4 Aug 2026, 09:00–10:30"),
    ],
)
def test_spans(precision, end, stored, label):
    found = period("2026-08-04T09:00", precision, end)
    assert (plain(found)[2], found.label) == (stored, label)


@pytest.mark.parametrize(
    ("start", "precision", "end", "field", "cause"),
    [
        ("2026-03-29T02:30", "minute", None, "start", "doesn't exist"),
        ("2026-10-25T02:30", "minute", None, "start", "exists twice"),
        ("2026-03-29T01:30", "minute", "2026-03-29T02:00", "end", "doesn't exist"),
        ("2026-06-03T14:00", "minute", "2026-06-03T14:00", "end", "after the start"),
        ("2026-06-03", "day", "2026-06-02", "end", "before the start"),
        ("0001-01-01T00:00+14:00", "day", None, "start", "year must be"),
        ("2026-06-03", "day", "9999-12-31", "end", "year must be"),
        ("2026-06-03", "week", None, "precision", "one of"),
    ],
)
def test_refusals(start, precision, end, field, cause):
    with pytest.raises(Invalid, match=cause) as refusal:
        Period.checked(naive(start), precision, end and naive(end))
    assert refusal.value.field == field


def test_an_offset_settles_the_repeated_hour():
    span = period("2026-10-25T02:30+02:00", "minute", "2026-10-25T02:15+01:00")
    assert span.end == datetime(2026, 10, 25, 1, 15, tzinfo=UTC)
    assert not span.overlaps(period("2026-10-25T02:30+01:00"))


def test_a_late_utc_time_is_on_the_next_local_day():
    moment = at("2026-03-31T22:30Z")
    assert Period.stored(moment, "day").label == "1 Apr 2026"
    assert Period.checked(moment, "quarter").label == "Q2 2026"


def test_any_stored_row_can_be_read():
    odd = Period.stored(at("2026-06-03"), "woche", at("2026-06-01"))
    assert plain(odd) == ("2026-06-03T00:00", "day", None)
    assert Period.stored(datetime.max.replace(tzinfo=UTC), "year").until > at("2999-01-01")


def test_labels_follow_the_language():
    with translation.override("de"):
        assert period("2026-10-03", "month").label == "Oktober 2026"


def test_a_leap_day_falls_once_in_every_year():
    found = period("2000-02-29", "day").yearly(at("2027-01-01"), at("2030-01-01"))
    days = [date(2027, 2, 28), date(2028, 2, 29), date(2029, 2, 28)]
    assert [each.first_day for each in found] == days


def test_a_yearly_span_reaches_into_the_next_year_but_not_before_its_first():
    holidays = period("2020-12-24", "day", "2021-01-06")
    assert holidays.next_occurrence(at("2027-01-02")).label == "24 Dec 2026 – 6 Jan 2027"
    assert holidays.next_occurrence(at("2010-01-02")) == holidays


@pytest.mark.parametrize(
    ("old", "target", "end"),
    [
        (("2026-06-03T14:00", "hour", "2026-06-03T16:00"), "2026-03-29T01:00", "2026-03-29T04:00"),
        (("2026-06-03", "day", "2026-06-05"), "2026-10-24", "2026-10-26T23:59"),
        (("2026-01-01", "month", "2026-02-01"), "2026-07-01", "2026-08-31T23:59"),
    ],
)
def test_moving_keeps_the_duration(old, target, end):
    assert plain(period(*old).moved_to(period(target, old[1])))[2] == end


@seeded
@given(periods())
def test_a_checked_period_is_stable_and_lasts(found):
    assert Period.checked(found.start, found.precision, found.end) == found
    assert found.moved_to(Period(found.start, found.precision)) == found
    assert found.start < found.until
    assert found.first_day <= found.last_day
