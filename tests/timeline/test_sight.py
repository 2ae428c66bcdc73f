from datetime import timedelta

import pytest
from django.utils.timezone import now

from tests import novaberg
from tests.checks import assert_round_trip
from tests.timeline.clock import at, period
from timeline import actions, sight


@pytest.mark.parametrize(
    ("start", "yearly", "unseen"),
    [
        ("1980-06-03", True, "3 Jun 2027"),
        ("1980-06-18", True, "18 Jun 2026"),
        ("2026-06-16", True, None),
        ("2026-06-10", True, "10 Jun 2027"),
        ("2030-06-03", True, None),
        ("1980-06-03", False, None),
    ],
)
def test_a_yearly_entry_is_unseen_once_its_stored_date_is_three_days_past(start, yearly, unseen):
    found = sight.unseen_date(period(start, "day"), yearly, at("2026-06-18T12:00"))
    assert (found and found.label) == unseen


@pytest.mark.parametrize(
    ("days", "words"), [(15, "sees it from"), (13, "now"), (-2, "now"), (-4, "three days past")]
)
def test_an_entrys_page_says_when_she_sees_it(curator, days, words):
    entry = novaberg.entry(start=now() + timedelta(days))
    text = curator.page(f"timeline/{entry.pk}/").text
    assert words in text.partition("When she sees it")[2].partition("</section>")[0]


def test_advancing_keeps_the_first_date_for_every_later_year(nova, monkeypatch):
    born = at("1980-02-29")
    entry = novaberg.entry(type="geburtstag", precision="day", start=born, details="Mag Tee")

    def state():
        row = novaberg.fresh(entry)
        return row.period.label, row.details

    for year, label in (2027, "28 Feb 2027"), (2028, "29 Feb 2028"):
        monkeypatch.setattr(actions, "now", lambda year=year: at(f"{year}-01-01"))
        assert_round_trip(nova, lambda: actions.advance(nova, [entry.pk]), state)
        assert state() == (label, "Mag Tee\nErstmals am 29.02.1980")
    assert actions.advance(nova, [entry.pk]).change is None
