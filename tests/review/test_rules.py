import tomllib
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.claims.marks import marked
from memory.claims.statements import statement
from memory.claims.verdicts import Verdict, verdict

TUNING = tomllib.loads(Path(__file__).with_name("tuning.toml").read_text())
PARAPHRASE = 0.78
"""The real model's cosine for one. Two different appointments reach it too."""
WORDS = sorted({word for cases in TUNING.values() for a, b in cases for word in f"{a} {b}".split()})
texts = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join) | st.text(max_size=30)


def judged(a, b, cosine=PARAPHRASE):
    return verdict(*(statement(text, date(2026, 5, 4)) for text in (a, b)), cosine)


def test_repeats_are_found_at_the_cosine_of_a_paraphrase():
    found = [judged(*pair) for pair in TUNING["repeats"]]
    assert set(found) <= {Verdict.REPEAT, None}
    assert found.count(None) <= 1


@pytest.mark.parametrize("pair", TUNING["contradictions"])
def test_a_contradiction_is_found_however_far_apart_the_vectors_are(pair):
    assert judged(*pair, cosine=0.33) not in (Verdict.REPEAT, None)


@pytest.mark.parametrize("pair", TUNING["neither"])
def test_a_look_alike_is_neither(pair):
    assert judged(*pair, cosine=0.79) is None


def test_the_difference_is_marked():
    pieces = marked("Bruno ist sieben Jahre alt.", "Der Hund ist 4 Jahre alt.", Verdict.NUMBER)
    assert [piece.text for piece in pieces if piece.is_marked] == ["sieben"]


def test_of_a_contradiction_in_place_only_the_place_is_marked():
    text = "Anna wohnt in Leipzig, und seit der Trennung fehlt ihr im Alltag die Nähe."
    pieces = marked(text, "Anna wohnt in Freiburg.", Verdict.PLACE)
    assert [piece.text for piece in pieces if piece.is_marked] == ["Leipzig"]


@given(texts, texts)
def test_the_order_plays_no_part_and_marking_loses_nothing(a, b):
    assert judged(a, b) == judged(b, a)
    assert judged(a, a) in (Verdict.REPEAT, None)
    assert "".join(piece.text for piece in marked(a, b, Verdict.REPEAT)) == a
