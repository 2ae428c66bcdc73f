import pytest

from novaberg_admin.errors import Invalid
from tests.timeline.clock import at, period
from timeline.types import checked_flags, follow_up, next_yearly_follow_up

NOW = at("2026-03-20T12:00")


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("termin", (True, True, True)),
        ("deadline", (True, True, True)),
        ("geburtstag", (False, True, False)),
        ("jahrestag", (False, True, False)),
        ("erinnerung", (False, True, False)),
        ("ereignis", (False, False, False)),
    ],
)
def test_the_type_decides_the_flags(name, flags):
    assert checked_flags(name) == flags
    for flag, value in checked_flags(name)._asdict().items():
        assert checked_flags(name, **{flag: value}) == flags
        if (name, flag) != ("termin", "conflict_check"):
            with pytest.raises(Invalid) as refusal:
                checked_flags(name, **{flag: not value})
            assert refusal.value.field == flag


def test_the_office_day_is_the_exception():
    assert checked_flags("termin", conflict_check=False) == (True, True, False)


@pytest.mark.parametrize("name", ["urlaub", "", "erinnerungs_anker"])
def test_other_types_are_refused(name):
    with pytest.raises(Invalid) as refusal:
        checked_flags(name)
    assert refusal.value.field == "type"


@pytest.mark.parametrize(
    ("name", "start", "precision", "recurring", "due"),
    [
        ("termin", "2026-03-25T10:00", "minute", False, "2026-04-01T10:00"),
        ("termin", "2026-03-22T02:30", "minute", False, "2026-03-29T03:30"),
        ("termin", "2026-03-18T10:00", "minute", False, "2026-03-25T10:00"),
        ("termin", "2026-03-01T10:00", "minute", False, None),
        ("termin", "2020-03-01T10:00", "minute", True, "2027-03-08T10:00"),
        ("geburtstag", "1980-03-20", "day", False, "2026-03-27"),
        ("geburtstag", "2000-02-29", "day", False, "2027-03-07"),
        ("jahrestag", "2020-03-01", "month", False, "2027-03-08"),
        ("ereignis", "2026-06-03", "day", False, None),
        ("unknown", "2026-06-03", "day", False, None),
    ],
)
def test_follow_up(name, start, precision, recurring, due):
    assert follow_up(name, period(start, precision), recurring, NOW) == (due and at(due))


@pytest.mark.parametrize(
    ("birthday", "pending", "due"),
    [
        ("1980-03-15", "2026-03-22", "2027-03-22"),
        ("1980-03-25", "2026-04-01", "2027-04-01"),
        ("1980-03-25", "2026-03-26", "2026-04-01"),
    ],
)
def test_done_on_a_yearly_entry(birthday, pending, due):
    assert next_yearly_follow_up(period(birthday, "day"), at(pending), NOW) == at(due)
