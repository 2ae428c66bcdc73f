import tomllib
from itertools import combinations
from pathlib import Path

import pytest

from memory.binding.actions.orders import carry_out
from memory.review.examining import examine
from memory.stores.models import Node, TurnLink
from memory.stores.sync import sync
from tests import novaberg
from tests.real.stories import learn, post, undo

SETS = Path(__file__).parents[1] / "review"
ON_REQUEST = pytest.mark.skipif("config.getoption('verbose') < 2", reason="Run with -vv -s.")
KEPT = "Anna ist nach der Trennung nach Freiburg gezogen."
COPIES = [
    "Nach ihrer Trennung zog Anna nach Freiburg um.",
    "Anna ist nach ihrer Trennung nach Freiburg umgezogen.",
]
QUESTION = "Wohin ist Anna nach der Trennung gezogen?"


def stored(real, text):
    return f"lzg:{novaberg.node(text, embedding=real.embed(text)).pk}"


def listed(real, queue):
    found = real.curator.api("get", f"{queue}/", {"limit": 500}).json()["results"]
    return [each["refs"] for each in found]


def test_she_recalls_the_survivor_alone_even_after_hearing_it_again(real):
    kept = learn(real, KEPT, themes=["Anna"])
    copies = [stored(real, text) for text in COPIES]
    # Novaberg ties an entry to whichever node was nearest when she promoted it again.
    novaberg.insert(TurnLink, turn_id="t", short_term_key=kept.source_key, node_id=copies[0][4:])
    sync()
    examine()
    [group] = listed(real, "repeats")
    assert len(real.recalled_ids(QUESTION)) == len(group) == 3
    post(real, "repeats/fold/", {"keep": f"lzg:{kept.pk}", "refs": group})
    assert real.recalled_ids(QUESTION) == [kept.pk]
    assert real.recall(QUESTION)["short_term"] == [kept.text]

    real.say(COPIES[0], salience=0.8, themes=["Anna"])
    real.promote()
    sync()
    assert Node.objects.filter(active=True).count() == 2, "Novaberg didn't revive the copy."
    carry_out()
    assert real.recalled_ids(QUESTION) == [kept.pk]
    assert real.recall(QUESTION)["short_term"] == [kept.text]


def test_a_kept_entry_outlives_the_node_that_absorbed_it(real):
    old = learn(real, "Der Hund Bruno ist sieben Jahre alt.", themes=["Bruno"])
    real.say(news := "Der Hund Bruno ist acht Jahre alt.", salience=0.8, themes=["Hund"])
    real.promote()
    sync()
    examine()
    [[older, newer]] = listed(real, "contradictions")
    assert (older, newer[:3]) == (f"lzg:{old.pk}", "kzg")
    change = post(real, "contradictions/keep-one/", {"keep": newer, "refs": [older]})["change"]
    carry_out()
    recalled = real.recall("Wie alt ist der Hund Bruno?")
    assert [node["text"] for node in recalled["long_term"]] == recalled["short_term"] == [news]
    undo(real, change)
    assert real.recalled_ids("Wie alt ist der Hund Bruno?") == [old.pk]


@pytest.mark.parametrize("name", [pytest.param("first", marks=ON_REQUEST), "fresh"])
def test_a_labelled_set(real, name):
    """With `-s`, it prints the figures of docs/review.md. All texts lie in one store."""
    labelled = {
        label: {frozenset(stored(real, text) for text in texts) for texts in cases}
        for label, cases in tomllib.loads((SETS / f"{name}.toml").read_text()).items()
    }
    examine()
    for queue in "repeats", "contradictions":
        offered = {frozenset(two) for refs in listed(real, queue) for two in combinations(refs, 2)}
        right, wanted = len(offered & labelled[queue]), len(labelled[queue])
        print(f"{queue}: {right} of {wanted} found, {right} of {len(offered)} offered are right")
        assert right >= 0.7 * wanted
        assert right >= 0.8 * len(offered)
