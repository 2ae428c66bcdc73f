import pytest

from memory.meaning import imitation
from memory.meaning.vectors import unit
from memory.query.indexing import index_words
from memory.recall.search import hits
from tests import novaberg
from tests.jobs import catch_up

FIRED = "Dem Nutzer wurde gekündigt."


def node(text, **values):
    return f"lzg:{novaberg.node(text, embedding=imitation.embed(text), **values).pk}"


def search(person, q, **filters):
    response = person.api("get", "search/", {"q": q, **filters})
    assert response.status_code == 200, response.content
    return response.json()


def matches(answer):
    return [(each["ref"], each["match"]) for each in answer["results"]]


def test_the_very_word_comes_first_then_its_forms_then_the_meaning(curator):
    exact = node("Nach Suppe, Kaffee, Musik und Sport ruft der Job in Norwegen.")
    form, gist = node("Jobs."), node(FIRED)
    node("Bruno hinkt.")
    node("Job", character_id="aria")
    answer = search(curator, "Job")
    assert matches(answer) == [(exact, "words"), (form, "words"), (gist, "meaning")]
    assert answer["results"][0]["why"].startswith("holds “Job”")
    assert answer["results"][2]["why"].endswith("alike in meaning")
    assert curator.refs(q="Job") == [form, exact]


@pytest.mark.parametrize("word", ["Gärten", "gaerten", "Kleingärten"])
def test_an_old_memory_with_the_very_word_comes_before_newer_forms(curator, word):
    old = node("Sie mag Gärten, auch Kleingärten.")
    newer = [node(f"Im Kleingarten {number} blüht es.") for number in range(3)]
    for _is_indexed in False, True:
        answer = search(curator, word, limit=2, words_only=True)
        assert matches(answer) == [(old, "words"), (newer[-1], "words")]
        catch_up(index_words)


def test_a_memory_is_a_hit_if_it_leads_the_field_though_only_faintly_alike(curator, monkeypatch):
    faint = novaberg.node(FIRED, embedding=novaberg.vector(0.25, 1))
    novaberg.node("Bruno hinkt.", embedding=novaberg.vector(0.05, 1))
    monkeypatch.setattr(hits, "question_vector", lambda text: unit(novaberg.vector(1)))
    assert matches(search(curator, "Jobverlust")) == [(f"lzg:{faint.pk}", "meaning")]


def test_what_the_imitation_puts_close_by_chance_is_no_hit(curator):
    for active in True, False:
        novaberg.node("Bruno hinkt.", embedding=imitation.embed("qwxzzy"), active=active)
    answer = search(curator, "qwxzzy")
    assert (matches(answer), answer["retired"]) == ([], 0)


def test_filters_apply_to_the_meaning_and_retired_matches_are_counted(curator):
    themed = node(FIRED, themes=["Arbeit"])
    entry = novaberg.short_term(FIRED, embedding=imitation.embed(FIRED).tolist())
    retired = node(FIRED, active=False)
    novaberg.node("Ein Jobverlust.", active=False)
    assert matches(search(curator, "Jobverlust", theme="Arbeit")) == [(themed, "meaning")]
    assert matches(search(curator, "Jobverlust", store="kzg")) == [(entry.ref, "meaning")]
    assert search(curator, "Jobverlust")["retired"] == 2
    assert (retired, "meaning") in matches(search(curator, "Jobverlust", state="retired"))


@pytest.mark.parametrize("is_indexed", [False, True])
def test_one_slip_is_forgiven(curator, is_indexed):
    found = novaberg.node("Anna fährt von München nach Leipzig zur Weihnachtsfeier mit dem Hund.")
    novaberg.node("Dresden", character_id="aria")
    if is_indexed:
        catch_up(index_words)
    slips = "Leipzgi", "leipzg", "Lleipzig", "Keipzig", "Anna Leipzgi", "Mnüchen", "Münhcen"
    for typed in *slips, "Weihnachtsfeeir":
        assert matches(search(curator, typed)) == [(f"lzg:{found.pk}", "typo")], typed
    assert search(curator, "Leipzgi")["corrected"] == "Leipzig"
    for typed in "Hand", "Dresdne":
        assert search(curator, typed)["corrected"] is None


def test_word_hits_need_no_embedder(curator, settings, monkeypatch):
    found = node("Anna wohnt in Leipzig.")
    settings.EMBEDDED = False
    answer = search(curator, "Leipzig")
    assert matches(answer) == [(found, "words")]
    assert "OLLAMA_GPU_URL" in answer["notice"]
    monkeypatch.setattr(hits, "question_vector", lambda text: pytest.fail("It asked Ollama."))
    assert "<mark>Leipzig</mark>" in curator.page("search/", {"q": "Leipzig"}).text
    assert matches(search(curator, "Leipzig", words_only="true")) == [(found, "words")]


@pytest.mark.parametrize("typed", ["%", "'", "\\", "…", "a:* | !b", "½", "ß" * 200, "{0}"])
def test_odd_queries_are_text(curator, typed):
    node(FIRED)
    catch_up(index_words)
    search(curator, typed)
    assert curator.page("search/meaning/", {"q": typed}).status_code == 200
