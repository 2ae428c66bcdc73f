import re

import pytest
from django.utils import translation

from memory.stores.models import Entity, Fact
from memory.stores.relations import RELATIONS, as_sentence, stored_text
from memory.world.facts.filters import flags
from tests import novaberg as nb
from tests.world.state import state, undone


@pytest.fixture
def hans(stores):
    return nb.entity("Hans", type="person")


@pytest.fixture
def make(curator, hans):
    node = nb.node("Hans ist nach Ulm gezogen.", entity_ids=[hans.pk], anchor_id=nb.entry().pk)

    def post(**said):
        return curator.api(
            "post", "facts/", {"memory": f"lzg:{node.pk}", "subject": hans.pk} | said
        )

    post.node = node
    return post


def flagged(curator, **options):
    results = curator.api("get", "facts/", {"view": "flagged"}, **options).json()["results"]
    return {fact["id"]: [flag["filter"] for flag in fact["flags"]] for fact in results}


@pytest.mark.parametrize(
    ("subject", "relation", "object", "failed"),
    [
        ("Hans", "arbeitet_in", Entity(name="Ulm"), []),
        ("Hans", "hat_tochter", "eine Tochter", []),
        ("Hans", "hat_chef", Entity(name="Herr Morgen"), []),
        ("Ernst", "hat_hobby", "Morgenlauf", []),
        ("Die Zeit", "ist", "eine Zeitung", []),
        ("Schwester", "wohnt_in", Entity(name="Ulm"), []),
        ("ER", "wohnt_in", Entity(name="Ulm"), ["reference"]),
        ("Nachricht", "enthaelt", "eine Frage", ["reference"]),
        ("die letzte Antwort", "ist", "lang", ["reference"]),
        ("mein Kollege", "hat_hobby", "Schach", ["reference"]),
        ("Hans", "ist", "gerade gut gelaunt", ["substance"]),
        ("Hans", "ist_muede", "ja", ["substance"]),
        ("Hans", "fragt_nach", Entity(name="Ulm"), ["substance"]),
        ("she", "is", "tired today", ["reference", "substance"]),
    ],
)
def test_the_two_filters(subject, relation, object, failed):
    assert [flag.filter for flag in flags(Entity(name=subject), relation, object)] == failed


def test_the_user_is_someone_by_any_name():
    assert flags(Entity(name="Ich", type="user"), "hat_hobby", "Schach") == []


def test_a_flagged_fact_leaves_the_list_when_kept_or_retired(curator, hans):
    node = nb.node(entity_ids=[hans.pk])
    nb.fact(hans)
    repeated, circular = nb.fact(hans, value="ulm"), nb.fact(hans, "hat_sohn", object_id=hans.pk)
    mood, pronoun = nb.fact(hans, "ist", "müde"), nb.fact(nb.entity("Er"))
    rest = {repeated.pk: ["consistency"], circular.pk: ["consistency"]}
    assert flagged(curator) == rest | {mood.pk: ["substance"], pronoun.pk: ["reference"]}
    assert flagged(curator, pair="meister/aria") == {}
    assert curator.api("post", f"facts/{mood.pk}/keep/", pair="meister/aria").status_code == 404
    kept = curator.api("post", f"facts/{mood.pk}/keep/").json()
    curator.page(f"facts/{pronoun.pk}/decide/", {"do": "retire"}, method="post", htmx=True)
    assert flagged(curator) == rest
    assert nb.fresh(mood).active
    assert nb.fresh(node).active
    assert mood.text in curator.page("changes/").text
    undone(curator, kept)
    assert mood.pk in flagged(curator)


def test_a_fact_is_written_as_novaberg_would_and_the_memory_stays(curator, hans, make):
    old = nb.fact(hans, value="Kiel", single_valued=True)
    arias = nb.fact(hans, value="Kiel", single_valued=True, character_id="aria")
    answer = make(relation="wohnt_in", object="Ulm")
    assert answer.status_code == 201
    fact, ulm = Fact.objects.get(pk=answer.json()["id"]), Entity.objects.get(name="Ulm")
    assert (fact.text, fact.object_id, fact.object_value) == ("Hans wohnt in Ulm", ulm.pk, None)
    assert (fact.origin, fact.strength, fact.single_valued) == ("mensch", 1.0, True)
    assert (fact.anchor_id, ulm.type) == (None, "ort")
    assert [nb.fresh(row).active for row in (old, arias, make.node)] == [False, True, True]
    undone(curator, answer.json())
    assert [nb.fresh(row).active for row in (old, fact)] == [True, False]


def test_many_valued_facts_add_up_but_never_repeat(make):
    for hobby, status in ("Schach", 201), ("Angeln", 201), ("schach", 409):
        assert make(relation="hat_hobby", value=hobby).status_code == status
    assert Fact.objects.filter(active=True, object_id=None).count() == 2


def test_what_fails_a_rule_is_refused(hans, make):
    nb.entity("Bello", type="tier")
    before = state()
    for said, field in [
        ({"relation": "mag", "value": "Eis"}, "relation"),
        ({"relation": "wohnt_in", "value": "Ulm"}, "object"),
        ({"relation": "wohnt_in", "object": "Bello"}, "object"),
        ({"relation": "hat_sohn", "object": "hans"}, "object"),
        ({"relation": "heisst", "object": "Bello"}, "object"),
        ({"relation": "heisst"}, "value"),
        ({"relation": "heisst", "value": "Hans", "subject": "Er", "lasting": True}, "subject"),
        ({"relation": "heisst", "value": "Hans", "subject": hans.pk + 99}, "subject"),
        ({"relation": "hat_hobby", "value": "heute Schach"}, "lasting"),
    ]:
        answer = make(**said)
        assert (answer.status_code, field in answer.json()) == (400, True), said
    arias = f"lzg:{make.node.pk + 1}"
    assert make(relation="heisst", value="Johannes", memory=arias).status_code == 404
    assert make(relation="heisst", value="Johannes", dry_run=True).json()["counts"] == {"fact": 1}
    assert state() == before


def test_the_curator_can_vouch_for_the_substance(curator, make):
    assert make(relation="hat_hobby", value="Laufen am Morgen", lasting=True).status_code == 201
    assert flagged(curator) == {}


def test_the_august_schema_knows_single_values_by_their_relation(curator, hans, make, alter):
    other = nb.entity("Johannes")
    old, rival = nb.fact(hans, value="Kiel"), nb.fact(other, value="Bonn")
    alter(nb.BACK_TO_AUGUST)
    assert make(relation="wohnt_in", object="Ulm").status_code == 201
    assert not nb.fresh(old).active
    refused = curator.api("post", f"entities/{hans.pk}/merge/", {"sources": [other.pk]})
    assert rival.pk in [fact["id"] for fact in refused.json()["collisions"][0]["facts"]]


def test_a_fact_holds_from_a_time_only_if_the_curator_says_so(make):
    made = make(relation="hat_hobby", value="Schach", timeline=make.node.anchor_id).json()
    assert Fact.objects.get(pk=made["id"]).anchor_id == make.node.anchor_id
    foreign = nb.entry(character_id="aria")
    assert make(relation="hat_hobby", value="Go", timeline=foreign.pk).status_code == 400


def test_a_place_is_never_a_subject(make):
    ulm = nb.entity("Ulm", type="ort")
    assert make(subject=ulm.pk, relation="heisst", value="Ulm").status_code == 400


def test_the_review_list_skips_nothing_when_it_shrinks(curator):
    pronoun = nb.entity("Er")
    ids = {nb.fact(pronoun, value=f"Ort {number}").pk for number in range(7)}
    seen, query = set(), "?view=flagged&limit=3"
    while query:
        page = curator.page(f"facts/{query}").text
        for pk in re.findall(r'id="fact-(\d+)"', page):
            seen.add(int(pk))
            curator.page(f"facts/{pk}/decide/", {"do": "keep"}, method="post")
        query = "".join(re.findall('href="([^"]*)">Next', page)).replace("&amp;", "&")
    assert seen == ids


def test_facts_read_as_sentences():
    assert as_sentence("Anna hat vater Hans") == "Anna’s father is Hans"
    assert as_sentence("Anna HAT_SOHN 100%(x)s") == "Anna has a son: 100%(x)s"
    assert as_sentence("Anna mag Eis") == "Anna mag Eis"
    assert as_sentence("Brief enthaelt eine neue Frage") == "Brief enthält eine neue Frage"
    assert as_sentence("Jo Mueller gehoert zu Goethe") == "Jo Mueller gehört zu Goethe"
    for name, relation in RELATIONS.items():
        assert as_sentence(stored_text("Jo", name, "Ulm")) == relation.said_of("Jo", "Ulm")
    with translation.override("de"):
        assert as_sentence("Anna hat vater Hans") == "Der Vater von Anna ist Hans"
