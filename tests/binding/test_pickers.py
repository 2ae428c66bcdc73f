import re
from datetime import UTC, datetime

import pytest

from memory.entities.actions import add_alias
from tests.novaberg import entity, node


def offered(curator, axis, typed, **more):
    """The field and the label of each option."""
    page = curator.page("options/", {"axis": axis, "typed": typed, **more}, htmx=True)
    return re.findall(r'name="(\w+)".*?<span>(.*?)</span>', page.text, re.DOTALL)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("Eva", ("new_entities", "Eva")),
        ("Tom", ("new_entities", "Tom")),
        ("tomaten", ("add_entities", "Tomaten")),
        ("Breval", ("add_entities", "Bréval")),
        ("Anna", ("add_entities", "Anna Müller")),
        ("Ann", ("new_entities", "Ann")),
        ("Omi", ("add_entities", "Hildegard")),
    ],
)
def test_a_name_typed_in_full_beats_a_similar_one(curator, nova, typed, first):
    for name in ("Bréval", "Tomaten", "Anna Müller", "Annabel", "Dominik"):
        entity(name)
    add_alias(nova, entity("Hildegard").pk, "Omi")
    assert offered(curator, "entity", typed)[0] == first


def test_a_longer_theme_is_offered_second(curator):
    node(themes=["Musikschule"])
    assert [label for _field, label in offered(curator, "theme", "Musik")] == [
        "Musik",
        "Musikschule",
    ]


def test_a_date_is_counted_from_when_the_memory_was_written(curator):
    ref = f"lzg:{node(written_at=datetime(2025, 12, 20, 12, tzinfo=UTC)).pk}"
    assert offered(curator, "time", "gestern", ref=ref)[0][1] == "19 Dec 2025"
    both_years = [label for _field, label in offered(curator, "time", "17.12.", ref=ref)[:2]]
    assert both_years == ["17 Dec 2025", "17 Dec 2026"]


def test_a_memory_of_another_pair_gives_no_date_away(curator):
    asked = {"axis": "time", "typed": "gestern", "ref": f"lzg:{node(character_id='aria').pk}"}
    assert curator.page("options/", asked, htmx=True).status_code == 404
