import re

from memory.binding import selecting
from memory.binding.actions import Binding, bind
from memory.binding.models import StandingOrder
from memory.stores.models import Entity, Node
from novaberg_admin.journal.undo import undo
from novaberg_admin.models import Change
from tests import novaberg
from tests.checks import count_queries
from tests.novaberg import node


def preview(curator, **data):
    return curator.page("bulk/preview/", data, method="post", htmx=True)


def confirm(curator, previewed, **chosen):
    fields = re.findall(r'<input type="hidden" name="(\w+)" value="(.*?)">', previewed.text)
    return curator.page("bulk/", dict(fields, **chosen), method="post", htmx=True)


def test_all_matches_means_those_of_this_pair_that_the_preview_counted(curator):
    ours = [node(themes=["Wetter"]).pk for _copy in range(3)]
    node(themes=["Wetter"], character_id="aria"), node(themes=["Wetter"], character_id="aria")
    previewed = preview(curator, all="on", filters="theme=Wetter", new_entities="Petrus")
    assert "This applies to 3 memories." in previewed.text
    assert (Entity.objects.count(), Change.objects.count()) == (0, 0)
    node(themes=["Wetter"])
    assert confirm(curator, previewed).status_code == 204
    assert sorted(Node.objects.exclude(entity_ids=[]).values_list("pk", flat=True)) == ours


def test_an_empty_selection_changes_nothing(curator):
    node()
    assert preview(curator, filters="", do="retire").status_code == 400
    assert curator.page("bulk/", {"refs": "", "do": "retire"}, method="post").status_code == 400
    assert not Change.objects.exists()


def test_the_preview_says_what_a_store_cannot_take(curator):
    novaberg.one_of_each(novaberg.entity())
    previewed = preview(curator, all="on", add_themes="Garten")
    assert "This applies to 4 memories." in previewed.text
    assert "”. Fact: this store has no themes." in previewed.text
    assert "this store has no themes" in confirm(curator, previewed)["HX-Trigger"]
    assert len(curator.refs(theme="Garten")) == 4


def test_a_reason_is_offered_and_kept_for_one_memory_or_many(curator):
    one, other = (f"lzg:{node().pk}" for _copy in range(2))
    assert 'value="outdated"' in curator.page(f"memories/{one}/editor/").text
    curator.page(f"memories/{one}/editor/", {"do": "retire", "reason": "false"}, method="post")
    previewed = preview(curator, refs=other, do="retire")
    assert 'value="outdated"' in previewed.text
    confirm(curator, previewed, reason="outdated")
    assert sorted(StandingOrder.objects.values_list("reason", flat=True)) == ["false", "outdated"]


def test_a_short_term_entry_is_reworded_in_its_editor(curator):
    editor = f"memories/{novaberg.short_term('Ana kommt').ref}/editor/"
    saved = curator.page(editor, {"do": "reword", "text": "Anna kommt"}, method="post")
    assert ">Anna kommt</textarea>" in saved.text


def test_too_many_matches_are_refused(curator, monkeypatch):
    monkeypatch.setattr(selecting, "MOST_REFS", 2)
    node(), node(), node()
    assert "up to 2 memories" in preview(curator, all="on", do="retire").text


def test_a_change_and_its_undo_take_the_same_queries_at_any_size(nova):
    def queries(size):
        refs = [f"lzg:{node().pk}" for _copy in range(size)]
        refs += [novaberg.short_term().ref for _copy in range(size)]
        return count_queries(lambda: undo(nova, bind(nova, refs, Binding([anna.pk])).change_id))

    anna = novaberg.entity()
    assert queries(1) == queries(12)
