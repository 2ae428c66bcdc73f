import time
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from memory.binding.actions import retire
from memory.meaning.models import Renewal
from memory.review import examining
from memory.review.examining import examine
from memory.review.models import Clash, Reading
from memory.stores.models import Node
from memory.stores.sync import sync
from tests import novaberg
from tests.people import signed_in

MOVED = [
    "Anna ist nach der Trennung nach Freiburg gezogen.",
    "Nach ihrer Trennung zog Anna nach Freiburg um.",
    "Der Nutzer erzählte, dass Anna nach der Trennung nach Freiburg umgezogen ist.",
]
TEACHER = "Tobias arbeitet als Lehrer an einer Gesamtschule."
TEACHES = "Tobias ist Lehrer und unterrichtet an einer Gesamtschule."


def node(text, **values):
    return f"lzg:{novaberg.node(text, **values).pk}"


def listed(curator, queue="repeats", pair="meister/nova"):
    return [
        set(each["refs"]) for each in curator.api("get", f"{queue}/", pair=pair).json()["results"]
    ]


def post(curator, path, **data):
    response = curator.api("post", path, data)
    assert response.status_code == 200, response.content
    return response.json()


def test_groups_span_both_stores_and_no_two_pairs_and_the_largest_leads(curator):
    moved = {node(MOVED[0]), node(MOVED[1]), novaberg.short_term(MOVED[2]).ref}
    chess = {node("Tobias spielt gern Schach."), node("Tobias spielt gerne Schach.")}
    node(MOVED[0], character_id="aria")
    node("Miriam spielt gern Schach.")
    examine()
    assert listed(curator) == [moved, chess]
    assert listed(curator, pair="meister/aria") == []
    assert curator.page("review/").context["total"] == 2
    assert ("review", 2) in curator.page("counts/").context["numbers"]


def test_twins_are_one_memory(curator):
    entry = novaberg.short_term(MOVED[0])
    examine()
    novaberg.promote(entry, keep_hash=True)
    examine()
    assert listed(curator) == []


def test_retired_reworded_and_expired_members_drop_out_before_the_worker_runs(curator, nova):
    refs = [node(MOVED[0]) for _ in range(4)]
    entry = novaberg.short_term(MOVED[1])
    examine()
    retire(nova, [refs[0]])
    Node.objects.filter(pk=refs[1][4:]).update(text="Anna töpfert.")
    novaberg.redis().delete(entry.key)
    sync()
    assert listed(curator) == [set(refs[2:])]
    assert not Reading.objects.filter(identity=entry.key).exists()
    examine()
    assert Reading.objects.count() == 3


def test_a_group_does_not_chain_through_a_vague_member(curator):
    vague = "Der Nutzer hat im Garten hinter dem alten Schuppen am Zaun neue Pflanzen gesetzt"
    near = {"embedding": novaberg.vector(1)}
    first = {node(f"{vague}.", **near), node(f"{vague}: Tomaten.", **near)}
    node(f"{vague}: Gurken.", **near)
    examine()
    assert listed(curator) == [first]


def test_the_cosine_decides_a_loose_wording_once_the_vector_is_renewed(curator):
    first = node(TEACHER, embedding=novaberg.vector(1))
    entry = novaberg.short_term(TEACHES, embedding=novaberg.vector(1, 0.1))
    node(TEACHES.replace("unterrichtet", "schimpft"), embedding=novaberg.vector(0, 0, 1))
    due = Renewal.objects.create(kind="embedding", table="kzg", row=entry.key, **novaberg.PAIR)
    examine()
    assert listed(curator) == []
    due.delete()
    examine()
    assert listed(curator) == [{first, entry.ref}]


def test_a_new_worker_goes_on_and_an_idle_one_asks_once(curator):
    first = node(MOVED[0])
    examine()
    examining._catalogues.clear()
    second = node(MOVED[1])
    examine()
    examine()
    assert listed(curator) == [{first, second}]
    with CaptureQueriesContext(connection) as queries:
        examine()
    assert len(queries) <= 2


def test_a_round_looks_at_what_was_written_and_misses_nothing_else(curator, monkeypatch):
    def catch_up(access, catalogue, among):
        looked_at.append(among)
        whole(access, catalogue, among)

    first, looked_at, whole = node(MOVED[0]), [], examining._catch_up
    examine()
    monkeypatch.setattr(examining, "_catch_up", catch_up)
    second = node(MOVED[1])
    examine()
    assert None not in looked_at
    Reading.objects.all().delete()
    examine()
    assert listed(curator) == [{first, second}]


def test_the_same_words_on_another_day_are_another_visit(curator):
    for days in 0, 40:
        node("Der Nutzer war heute beim Zahnarzt.", written_at=now() - timedelta(days=days))
    examine()
    assert listed(curator) == listed(curator, "contradictions") == []


def test_a_fold_unites_the_magnets_and_is_undone_whole(curator):
    anna, move, other = novaberg.entity(), novaberg.entry("Umzug"), novaberg.entry("Fest")
    kept = novaberg.node(MOVED[0], themes=["Umzug"], anchor_id=other.pk)
    heavy = node(MOVED[1], entity_ids=[anna.pk], anchor_id=move.pk, weight=6, decayed_weight=5)
    entry = novaberg.short_term(MOVED[2], themen="umzug, Familie", timeline_id=move.pk)
    examine()
    asked = {"keep": f"lzg:{kept.pk}", "refs": [f"lzg:{kept.pk}", heavy, entry.ref]}
    assert post(curator, "repeats/fold/", **asked, dry_run=True)["change"] is None
    change = post(curator, "repeats/fold/", **asked)["change"]
    after = novaberg.fresh(kept)
    assert (after.entity_ids, after.themes) == ([anna.pk], ["Umzug", "Familie"])
    assert (after.anchor_id, after.weight) == (move.pk, 6)
    assert curator.refs(store=["lzg", "kzg"]) == [asked["keep"]]
    assert listed(curator) == []
    assert curator.api("post", "repeats/fold/", asked).status_code == 409
    examine()
    post(curator, f"changes/{change}/undo/")
    assert (novaberg.fresh(kept).themes, novaberg.fresh(kept).weight) == (["Umzug"], 1)
    examine()
    assert listed(curator) == [set(asked["refs"])]


def test_a_fold_is_refused_for_what_cannot_be_folded(curator):
    own, foreign = node(MOVED[0]), node(MOVED[1], character_id="aria")
    note = f"note:{novaberg.note().pk}"
    for refs, status in ([own], 400), ([note], 400), ([foreign], 404), ([], 400):
        assert (
            curator.api("post", "repeats/fold/", {"keep": own, "refs": refs}).status_code == status
        )
    viewer = signed_in("viewer", "meister/nova:viewer")
    assert viewer.api("post", "repeats/fold/", {"keep": own, "refs": [own]}).status_code == 403
    assert not Node.objects.filter(active=False).exists()


def test_a_memory_that_was_reworded_behind_the_card_is_not_folded(curator):
    refs = [node(text) for text in MOVED[:2]]
    examine()
    [card] = curator.page("review/repeats/").context["cards"]
    Node.objects.filter(pk=refs[1][4:]).update(text="Anna töpfert.")
    seen = [shown.stamp for shown in card.sides[0]]
    answer = {"keep": refs[0], "offered": refs, "ticked": refs, "seen": seen}
    assert curator.page("review/repeats/answer/", answer, method="post").status_code == 409


@pytest.mark.parametrize(
    ("queue", "answer", "text"),
    [("repeats", "keep-apart", MOVED[1]), ("contradictions", "keep-both", "Anna wohnt in Ulm.")],
)
def test_a_dismissal_outlasts_promotion_until_it_is_undone(curator, queue, answer, text):
    first, entry = node(MOVED[0]), novaberg.short_term(text)
    examine()
    change = post(curator, f"{queue}/{answer}/", refs=[first, entry.ref])["change"]
    promoted = novaberg.promote(entry)
    sync()
    examine()
    assert listed(curator, queue) == []
    assert curator.page(f"changes/{change}/").status_code == 200
    post(curator, f"changes/{change}/undo/")
    assert listed(curator, queue) == [{first, f"lzg:{promoted.pk}"}]


def test_copies_of_a_contradiction_are_one_case(curator):
    for _ in range(3):
        old = node("Anna wohnt in Leipzig.")
    new = novaberg.short_term("Anna wohnt in Freiburg.", erstellt_am=time.time() + 5).ref
    examine()
    found = curator.api("get", "contradictions/").json()["results"]
    assert found == [{"refs": [old, new], "reason": "place"}]
    assert "<mark>Leipzig</mark>" in curator.page("review/contradictions/").text
    post(curator, "retirements/", refs=[new])
    assert listed(curator, "contradictions") == []
    examine()
    assert not Clash.objects.exists()


def test_all_who_name_one_place_are_one_side_of_one_case(curator):
    doings = "töpfert", "malt", "segelt", "imkert", "rudert", "schreinert", "singt", "klettert"
    old = [node(f"Anna wohnt in Leipzig. Sie {doing}.") for doing in doings]
    node("Hans wohnt in Leipzig.")
    new = [node("Anna lebt mit Lena in Freiburg."), node(MOVED[0])]
    examine()
    [card] = curator.page("review/contradictions/").context["cards"]
    assert [[shown.row.ref for shown in side] for side in card.sides] == [old[::-1], new[::-1]]

    answer = {"decision": "second", "first": old[1:], "second": new}
    assert curator.page("review/contradictions/answer/", answer, method="post").status_code == 204
    assert listed(curator, "contradictions") == [{old[0], new[1]}], "It was unticked."
