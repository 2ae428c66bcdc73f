import re
from datetime import UTC, datetime

from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.stores.models import Edge
from novaberg_admin.database import fetch
from tests import novaberg
from tests.novaberg import entity, insert, node, vector


def test_a_memorys_page_shows_its_emotion_and_weight(curator):
    memory = node("Anna zieht um", emotion="freude", decayed_weight=0.42)
    page = curator.page(f"memories/lzg:{memory.pk}/").text
    for shown in "Anna zieht um", "Joy", "0.42":
        assert shown in page


def test_a_short_term_entry_shows_its_time_left_and_neighbours(curator):
    entry = novaberg.short_term(ttl=3 * 86400 + 60, embedding=vector(1, 0))
    node("Fern", embedding=vector(0, 1)), node("Nah", embedding=vector(1, 0.1)), node("Ohne")
    assert "3 days left" in curator.page(f"memories/{entry.ref}/").text
    related = curator.page(f"memories/{entry.ref}/related/").text
    assert related.index(">Nah<") < related.index(">Fern<")
    assert "Ohne" not in related


def test_associations_come_strongest_first_from_either_end(curator):
    memory, weak, strong = node(), node("Schwach"), node("Stark")
    for a, b, weight in (memory, weak, 0.2), (strong, memory, 0.9), (memory, strong, 0.9):
        insert(Edge, a_id=a.pk, b_id=b.pk, raw_weight=weight, weight=weight)
    related = curator.page(f"memories/lzg:{memory.pk}/related/").text
    assert related.count(">Stark<") == 1
    assert related.index(">Stark<") < related.index(">Schwach<")


def test_an_entitys_page_has_its_facts_objects_and_entries(curator):
    anna = entity()
    novaberg.one_of_each(anna)
    world = curator.page(f"entities/{anna.pk}/world/").text
    for shown in "Anna lives in Ulm", "Fahrrad", "Zahnarzt":
        assert shown in world


def test_the_indexes_count_and_lead_to_bundles(curator):
    anna, june = entity(), datetime(2026, 6, 3, 10, tzinfo=UTC)
    anchor = novaberg.entry(start=june, type="erinnerungs_anker")
    for _copy in range(3):
        node(entity_ids=[anna.pk], themes=["Garten"], anchor_id=anchor.pk, written_at=june)
    for path in "entities/", "themes/":
        assert '<span class="count">3</span>' in curator.page(path).text
    assert re.search(r'from=2026-06-03&amp;to=2026-06-03"\s*>\s*3<b>3<', curator.page("time/").text)
    written = curator.page("time/", {"by": "written", "month": "2026-06"}).text
    assert "?written_from=2026-06-03&amp;written_to=2026-06-03" in written


def test_a_picker_offers_a_few_and_tells_namesakes_apart(curator):
    for name in ["Johanna", "Anna", "Anna", *[f"Anna {number}" for number in range(20)]]:
        entity(name)
    options = curator.page("options/", {"axis": "entity", "typed": "anna"}).text
    assert options.count("<button") == 8
    assert options.count("known since") == 2
    assert "new_entities" in curator.page("options/", {"axis": "entity", "typed": "Berta"}).text


def test_the_index_of_themes_skips_nothing_when_it_shrinks(curator):
    nodes = [node(themes=[name]) for name in ("Aal", "Bär", "Chor", "Dach")]
    first = curator.page("themes/", {"limit": 2}).context["page"]
    curator.api("post", "retirements/", {"refs": [f"lzg:{each.pk}" for each in nodes[:2]]})
    second = curator.page("themes/", {"limit": 2, "cursor": first.next}).context["page"]
    assert first.items + second.items == ["Aal", "Bär", "Chor", "Dach"]


def test_markdown_is_rendered_on_a_memorys_page_and_stripped_in_its_row(curator):
    memory = node("## Plan\nMit **Anna** nach [Ulm](https://example.org)")
    assert "Mit <strong>Anna</strong>" in curator.page(f"memories/lzg:{memory.pk}/").text
    assert ">Plan · Mit Anna nach Ulm<" in curator.page("memories/").text
    assert "Mit <mark>Anna</mark> nach" in curator.page("memories/", {"q": "anna"}).text


def test_times_at_the_ends_of_the_calendar_stop_no_page(curator, nova):
    moments = ["infinity", "-infinity", "0001-01-01 00:00Z", "9999-12-31 23:59Z", "now"]
    for moment in moments:
        odd, anchor = node(), novaberg.entry()
        fetch("UPDATE timeline SET event_time = %s WHERE id = %s", [moment, anchor.pk])
        sql = "UPDATE lzg_knoten SET kzg_erstellt_am = %s, timeline_id = %s WHERE id = %s"
        fetch(sql, [moment, anchor.pk, odd.pk])
        assert curator.page(f"memories/lzg:{odd.pk}/").status_code == 200
    for path in "memories/", "facets/", "time/", "time/?by=written", "export/", "export/?format=md":
        answer = curator.page(path)
        assert (answer.status_code, bool(answer.getvalue())) == (200, True)

    assert len(list(Selection(nova, Filters(store=("lzg",))).pages(1))) == len(moments)
