import pytest

from memory.entities.actions import merge_entities
from memory.health import actions
from memory.health.checks import CHECKS
from tests import novaberg
from tests.health.checking import counts, findings, refs, repair, undo
from tests.novaberg import fresh
from tests.people import signed_in


def test_a_sound_store_passes_every_check(curator):
    novaberg.one_of_each(novaberg.entity(), novaberg.entry())
    novaberg.Entry.objects.update(binding=True, remind=True, conflict_check=True)
    results = curator.api("get", "health/").json()["results"]
    assert [(r["count"], r["repairable"]) for r in results] == [(0, False)] * len(CHECKS)


def test_dangling_entities_are_found_in_every_store_of_the_pair_alone(curator):
    gone = novaberg.entity(active=False)
    own = novaberg.one_of_each(gone)
    novaberg.one_of_each(gone, character_id="aria")
    found = refs(curator, "dangling-entities")
    assert {ref for ref in found if "note" not in ref} == set(own.values()) - {
        own["property"],
        own["note"],
    }
    before = counts(curator, "meister/aria")["dangling-entities"]
    repair(curator, "dangling-entities")
    assert refs(curator, "dangling-entities") == {own["fact"]}
    # The two notes are shared.
    assert counts(curator, "meister/aria")["dangling-entities"] == before - 2


def test_a_repair_keeps_good_links_reaches_the_twin_and_is_undone_exactly(curator):
    anna, foreign = novaberg.entity(), novaberg.entity("Maya", user_id="other")
    ids = [foreign.pk, anna.pk, 987654321]
    twin = novaberg.short_term(entitaet_ids=",".join(map(str, ids)))
    node = novaberg.node(entity_ids=ids, source_key=twin.key)
    assert b"Maya" not in curator.page("health/dangling-entities/").content
    preview = repair(curator, "dangling-entities", dry_run=True)
    assert (preview["counts"], preview["change"]) == ({"lzg": 1, "kzg": 1}, None)
    assert fresh(node).entity_ids == ids
    answer = repair(curator, "dangling-entities")
    assert (fresh(node).entity_ids, twin["entitaet_ids"]) == ([anna.pk], str(anna.pk))
    undo(curator, answer)
    assert (fresh(node).entity_ids, twin["entitaet_ids"]) == (ids, ",".join(map(str, ids)))


def test_a_link_to_a_merged_entity_follows_the_merges(curator, nova):
    first, second, last = map(novaberg.entity, ["Anna M.", "Anni", "Anna"])
    merge_entities(nova, second.pk, [first.pk])
    merge_entities(nova, last.pk, [second.pk])
    node, thing = novaberg.node(entity_ids=[first.pk, last.pk]), novaberg.thing(entity_id=first.pk)
    repair(curator, "dangling-entities")
    assert (fresh(node).entity_ids, fresh(thing).entity_id) == ([last.pk], last.pk)


def test_repeated_entities(curator):
    anna, bert = novaberg.entity().pk, novaberg.entity("Bert").pk
    node = novaberg.node(entity_ids=[bert, anna, bert])
    hashed = novaberg.short_term(entitaet_ids=f"{anna},{anna}")
    novaberg.node(entity_ids=[anna, bert])
    novaberg.node(entity_ids=[anna, anna], active=False)
    assert counts(curator) == {"repeated-entities": 2}
    answer = repair(curator, "repeated-entities")
    assert (fresh(node).entity_ids, hashed["entitaet_ids"]) == ([bert, anna], str(anna))
    undo(curator, answer)
    assert fresh(node).entity_ids == [bert, anna, bert]


def test_memories_follow_a_move_and_facts_stay(curator):
    current = novaberg.entry()
    middle = novaberg.entry(active=False, successor_id=current.pk)
    first = novaberg.entry(active=False, successor_id=middle.pk)
    own = novaberg.one_of_each(novaberg.entity(), first)
    stores = ("lzg", "kzg", "note", "property", "knowledge", "file")
    assert refs(curator, "stale-anchors") == {own[store] for store in stores}
    assert refs(curator, "lost-anchors") == set()
    assert repair(curator, "stale-anchors")["counts"] == dict.fromkeys(stores, 1)
    assert novaberg.models.Node.objects.get().anchor_id == current.pk
    assert novaberg.models.Fact.objects.get().anchor_id == first.pk


def test_lost_anchors_are_cleared_only_on_request(curator):
    retired, foreign = novaberg.entry(active=False), novaberg.entry("Geheim", character_id="aria")
    moved_away = novaberg.entry(active=False, successor_id=foreign.pk)
    circle = novaberg.entry(active=False)
    novaberg.Entry.objects.filter(pk=circle.pk).update(successor_id=circle.pk)
    nodes = [novaberg.node(anchor_id=e.pk) for e in (retired, foreign, moved_away, circle)]
    missing = novaberg.short_term(timeline_id=987654321)
    novaberg.note(anchor_id=foreign.pk)
    assert refs(curator, "lost-anchors") == {missing.ref, *(f"lzg:{node.pk}" for node in nodes)}
    assert refs(curator, "stale-anchors") == set()
    assert b"Geheim" not in curator.page("health/lost-anchors/").content
    assert repair(curator, "lost-anchors")["change"] is None
    [picked] = [f["id"] for f in findings(curator, "lost-anchors") if f["ref"] == missing.ref]
    repair(curator, "lost-anchors", findings=[picked])
    assert (missing["timeline_id"], counts(curator)["lost-anchors"]) == (None, 4)


def test_a_finding_that_is_left_stops_counting_until_the_defect_is_another(curator):
    node = novaberg.node(anchor_id=novaberg.entry(active=False).pk)
    picked = {"findings": [findings(curator, "lost-anchors")[0]["id"]]}
    answer = curator.api("post", "health/lost-anchors/dismissals/", picked).json()
    assert counts(curator) == {}
    assert b"Memories whose time is gone" in curator.page("changes/").content
    undo(curator, answer)
    assert counts(curator) == {"lost-anchors": 1}
    curator.api("post", "health/lost-anchors/dismissals/", picked)
    type(node).objects.update(anchor_id=novaberg.entry(active=False).pk)
    assert counts(curator) == {"lost-anchors": 1}


def test_grants(stores):
    node, note = novaberg.node(entity_ids=[987654321]), novaberg.note(entity_ids=[987654321])
    novaberg.node(character_id="aria")
    path = "health/dangling-entities/repair/"
    assert signed_in("viewer", "meister/*:viewer").api("post", path, {}).status_code == 403
    assert signed_in("outsider", "meister/aria:curator").api("get", "health/").status_code == 404
    narrow = signed_in("narrow", "meister/nova:curator", "meister/aria:curator")
    assert counts(narrow) == {"dangling-entities": 1}
    mixed = signed_in("mixed", "meister/nova:curator", "meister/*:viewer")
    answer = repair(mixed, "dangling-entities")
    assert (answer["counts"], answer["repaired"]) == ({"lzg": 1}, 1)
    assert [row["ref"] for row in answer["left_out"]] == [f"note:{note.pk}"]
    assert mixed.api("post", path, {}).status_code == 403
    assert (fresh(node).entity_ids, fresh(note).entity_ids) == ([], [987654321])


def test_unknown_checks_paging_and_empty_selections(curator):
    nodes = [novaberg.node(entity_ids=[987654321]) for _ in range(3)]
    assert curator.api("post", "health/nonsense/repair/", {}).status_code == 404
    assert curator.api("post", "health/duplicate-entities/repair/", {}).status_code == 400
    assert repair(curator, "dangling-entities", findings=[])["change"] is None
    first = curator.api("get", "health/dangling-entities/", {"limit": 2}).json()
    second = curator.get(first["next"]).json()
    listed = [finding["ref"] for finding in first["results"] + second["results"]]
    assert (sorted(listed), second["next"]) == (sorted(f"lzg:{n.pk}" for n in nodes), None)


def test_the_next_page_skips_nothing_after_repairs(curator):
    refs = [f"lzg:{novaberg.node(entity_ids=[987654321]).pk}" for _ in range(5)]
    first = curator.page("health/dangling-entities/", {"limit": 2}).context["page"]
    repair(curator, "dangling-entities", findings=[item.finding.id for item, _row in first.items])
    second = curator.page("health/dangling-entities/", {"limit": 2, "cursor": first.next}).context
    assert [item.finding.ref for item, _row in second["page"].items] == refs[2:4]
    assert second["total"] == 3


def test_a_repair_says_what_it_left_out_and_what_remains(curator, monkeypatch):
    monkeypatch.setattr(actions, "MOST_ROWS", 2)
    gone = novaberg.entity(active=False)
    fact = novaberg.fact(gone)
    for _ in range(3):
        novaberg.node(entity_ids=[gone.pk])
    picked = [finding["id"] for finding in findings(curator, "dangling-entities")]
    preview = curator.page("health/dangling-entities/preview/", {"findings": picked}, method="post")
    assert "“Anna wohnt in Ulm”. It has no repair" in preview.text
    answer = repair(curator, "dangling-entities", findings=picked)
    assert (answer["repaired"], answer["remaining"]) == (2, 1)
    assert [row["ref"] for row in answer["left_out"]] == [f"fact:{fact.pk}"]


@pytest.mark.parametrize("body", [{}, {"findings": []}])
def test_leaving_nothing_is_refused_with_a_sentence(curator, body):
    response = curator.api("post", "health/lost-anchors/dismissals/", body)
    assert response.json()["detail"] == "Select at least one finding."
