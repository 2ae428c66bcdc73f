import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.butler.tabs import LOOSE, optional_tabs
from memory.stores import models
from novaberg_admin.jobs.models import Run
from novaberg_admin.journal.models import Change
from tests import novaberg as nb
from tests.jobs import held_back
from tests.people import signed_in
from timeline.models import Entry


def answer(person, ref, **data):
    path = f"butler/cards/{ref}/answer/"
    return person.page(path, {"decision": "confirm", **data}, method="post", htmx=True)


def preview(person, **query):
    html = person.page("butler/sure/", query, htmx=True).text
    return {
        name: list(map(unescape, re.findall(f'name="{name}" value="([^"]*)"', html)))
        for name in ("accepted", "shown")
    }


def accept(person, form):
    return person.page("butler/sure/", form, method="post", htmx=True)


def test_looking_at_any_tab_binds_nothing(curator):
    nb.entity("Anna"), nb.node("Anna kam gestern. <b>"), nb.entry(), nb.knowledge(), nb.file()
    nb.prop(nb.thing())
    for tab in [LOOSE, *optional_tabs()]:
        query = {"missing": tab.missing, "store": tab.store}
        page = curator.page("butler/", query).text
        assert 'class="question"' in page
        assert "gestern. <b>" not in page
        for path in ("list", "sure", "counts", "cards"):
            assert curator.page(f"butler/{path}/", query).status_code == 200
    assert not Change.objects.exists()


def test_a_card_and_the_preview_show_no_markdown(curator):
    nb.entity("Anna"), nb.node("## Annalen\n**Anna** lacht.")
    for path in ("butler/", "butler/sure/"):
        assert 'Annalen\n<mark class="entity">Anna</mark> lacht.' in curator.page(path).text


def test_the_deck_waits_for_no_count(curator):
    nb.node()
    with CaptureQueriesContext(connection) as queries:
        curator.page("butler/")
    assert not [query for query in queries if "count(*) n" in query["sql"]]


def test_a_card_is_one_change(curator):
    entry = nb.short_term()
    magnets = {"new_entities": "Katja", "add_themes": "Besuch", "timeline": "2026-05-19|day|"}
    assert answer(curator, entry.ref, rejected="0" * 12, **magnets).status_code == 204
    assert (entry["themen"], entry["timeline_id"]) == ("Besuch", str(Entry.objects.get().pk))
    curator.api("post", f"changes/{Change.objects.get().pk}/undo/")
    assert (entry["entitaet_ids"], entry["themen"], entry["timeline_id"]) == ("", "", None)


def test_a_time_bound_since_the_card_was_shown_is_not_overwritten(curator):
    node = nb.node(anchor_id=nb.entry().pk)
    ref, day = f"lzg:{node.pk}", "2026-05-19|day|"
    assert answer(curator, ref, timeline=day, seen_anchor="").status_code == 409
    assert answer(curator, ref, timeline=day, seen_anchor=node.anchor_id).status_code == 204


def test_accept_all_is_one_change_and_spares_what_was_unticked(curator):
    anna, _mai = nb.entity("Anna"), nb.entity("Mai")
    entry, twin = nb.short_term("Anna kam gestern."), nb.short_term("Anna lacht.")
    node = nb.node("Anna lacht.", source_key=twin.key)
    nb.node("Mai lacht."), nb.node("Anna weint.", character_id="aria")
    unticked = nb.node("Anna singt.", written_at="2020-01-01T00:00Z")
    form = preview(curator)
    assert form["shown"] == [f"lzg:{node.pk}", f"lzg:{unticked.pk}", entry.ref]
    assert accept(curator, form | {"accepted": form["accepted"][::2]}).status_code == 204
    assert entry["entitaet_ids"] == twin["entitaet_ids"] == str(anna.pk)
    assert (entry["timeline_id"], twin["timeline_id"]) == (str(Entry.objects.get().pk), None)
    assert (nb.fresh(node).entity_ids, nb.fresh(unticked).entity_ids) == ([anna.pk], [])
    assert preview(curator)["shown"] == []
    curator.api("post", f"changes/{Change.objects.get().pk}/undo/")
    assert preview(curator)["shown"] == form["shown"]


def test_accept_all_keeps_to_the_axis_of_its_tab(curator):
    nb.entity("Anna")
    node = nb.node("Anna kam gestern.")
    accept(curator, preview(curator, missing="time"))
    assert (nb.fresh(node).entity_ids, nb.fresh(node).anchor_id) == ([], Entry.objects.get().pk)


@pytest.mark.parametrize("text", ["Anna traf Katja.", "Anna fährt nach Essen.", "Tom kam gestern."])
def test_accept_all_leaves_a_memory_with_an_open_name_on_its_card(curator, text):
    nb.entity("Anna"), nb.entity("Essen"), nb.entity("Tom"), nb.entity("Tom"), nb.node(text)
    assert preview(curator)["shown"] == []
    assert "1 card stays in the queue" in curator.page("butler/sure/", htmx=True).text


def test_a_slow_preview_shows_its_progress_and_is_started_once(curator):
    nb.entity("Anna"), nb.node("Anna lacht.")
    with held_back() as runs:
        for _ in range(2):
            assert "<progress" in curator.page("butler/sure/", htmx=True).text
    [run] = runs
    assert len(preview(curator, run=run.pk)["shown"]) == 1
    assert "lacht" not in str(Run.objects.get().result)


def test_accept_all_copes_with_what_happened_since_the_preview(curator):
    anna, other = nb.entity("Anna"), nb.entry()
    entry, node = nb.short_term("Anna lacht."), nb.node("Anna kam gestern.")
    form = preview(curator)
    nb.redis().delete(entry.key), nb.sync()
    models.Node.objects.update(anchor_id=other.pk)
    assert accept(curator, form).status_code == 204
    assert (nb.fresh(node).entity_ids, nb.fresh(node).anchor_id) == ([anna.pk], other.pk)


@pytest.mark.parametrize("accepted", [[], ["{"], ["[]"], ['{"ref": "x"}']])
def test_a_damaged_preview_is_refused(curator, accepted):
    assert accept(curator, {"accepted": accepted}).status_code == 400


def test_a_viewer_sees_cards_and_cannot_answer(stores):
    viewer, ref = signed_in("viewer", "meister/nova:viewer"), f"lzg:{nb.node().pk}"
    page = viewer.page("butler/").text
    assert "Eine Erinnerung." in page
    assert 'data-do="confirm"' not in page
    assert answer(viewer, ref, add_themes="Garten").status_code == 403
