from datetime import date

import pytest
from rest_framework.serializers import ValidationError

from novaberg_admin.cache import Counted
from novaberg_admin.web.sections import Group, Section, sections
from timeline.dates.inputs import Day


def test_a_refused_address_offers_its_value_to_mend_and_keeps_the_rest(curator):
    page = curator.page("memories/", {"from": "<bald>", "q": "Anna"})
    assert page.status_code == 400
    assert 'value="&lt;bald&gt;"' in page.text
    assert '<input type="hidden" name="q" value="Anna">' in page.text
    assert 'id="sidebar"' in page.text


def test_a_fragment_is_told_which_field_was_refused(curator):
    answer = curator.page("memories/", {"from": "bald"}, htmx=True)
    assert (answer.status_code, answer["Refused-Field"]) == (400, "from")


def test_the_sidebar_has_a_place_for_each_count(curator):
    assert 'id="count-reminders"' in curator.page("").text


@pytest.mark.parametrize("renewing", [True, False])
def test_a_count_that_is_being_renewed_is_asked_for_again(curator, monkeypatch, renewing):
    slow = Section("health", "Health", Group.UPKEEP, 1, lambda access: Counted(47, renewing))
    monkeypatch.setitem(sections, "health", slow)
    counts = curator.page("counts/", htmx=True).text
    assert "47" in counts
    assert ('id="recount"' in counts) is renewing


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2026-06-03", date(2026, 6, 3), date(2026, 6, 3)),
        ("3.6.2026", date(2026, 6, 3), date(2026, 6, 3)),
        ("Februar 2024", date(2024, 2, 1), date(2024, 2, 29)),
    ],
)
def test_a_day_is_read_as_it_is_typed(text, first, last):
    assert (Day().run_validation(text), Day(last=True).run_validation(text)) == (first, last)


@pytest.mark.parametrize("text", ["0001-01-01", "9999-12-31", "31.2.2026", "bald", "x" * 5000])
def test_what_is_no_day_is_refused(text):
    with pytest.raises(ValidationError):
        Day().run_validation(text)
