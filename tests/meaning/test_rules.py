import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.meaning import corrections, imitation
from memory.meaning.associations import Graph, Vertex, cosines_among
from memory.meaning.constants import Constants
from memory.meaning.weights import damped, undamped

vertices = st.builds(
    Vertex,
    id=st.just(0),
    weight=st.floats(0.1, 10),
    entity_ids=st.frozensets(st.integers(1, 3), max_size=2),
    themes=st.frozensets(st.sampled_from("abcd"), max_size=3),
    precision=st.sampled_from(["", "day", "minute", "month"]),
    day=st.integers(0, 30),
)


def graph_of(a, b, cosine):
    vectors = np.array([[1, 0], [cosine, np.sqrt(1 - cosine**2)]], np.float32)
    return Graph([a._replace(id=1), b._replace(id=2)], cosines_among(vectors), Constants())


def test_the_strongest_layer_gives_the_weight_and_each_other_adds_to_it():
    lighter = Vertex(1, 4.0, frozenset(), frozenset("ab"), "day", 0)
    heavier = Vertex(2, 6.0, frozenset(), frozenset("a"), "day", 21)
    graph = graph_of(lighter, heavier, 0.3)
    [links] = graph.links([1])
    edge = graph.edge(links, 1)
    assert edge["raw_weight"] == pytest.approx(0.5 * 4 + 0.1 + 0.5 * 0.5 * 2 * 0.444)
    assert links.incoming[1] == pytest.approx(0.5 * 4 + 0.1 + 0.5 * 0.5 * 2 * 0.703)
    assert (edge["reasons"], edge["days_apart"], edge["similarity"]) == (
        ["themen", "timeline"],
        21,
        None,
    )


@given(vertices, vertices, st.floats(0, 1))
def test_both_ends_agree_on_an_edge(a, b, cosine):
    from_a, from_b = graph_of(a, b, cosine).links([1, 2])
    assert from_a.outgoing[1] == pytest.approx(from_b.incoming[0], abs=1e-5, nan_ok=True)
    assert 0 not in from_a.strongest()


@given(st.floats(0.2, 10))
def test_damping_can_be_reversed(weight):
    assert damped(undamped(weight)) == pytest.approx(weight)


@pytest.mark.parametrize(
    ("old", "new", "is_small"),
    [
        ("Anna wohnt in Ulm.", "Anna wohnt in Bremen.", True),
        ("Der Türcode ist 4711.", "Der Türcode ist 9020.", True),
        ("Ana spilt Chello", "Anna spielt Cello", True),
        ("Anna mag Tee.", "Anna mag keinen Tee.", True),
        ("Anna wohnt in Ulm.", "Anna spielt gern Schach.", False),
        ("Tee", "Kündigung", False),
        ("Anna mag Tee.", "Anna mag Tee. Ihr wurde gestern nach elf Jahren gekündigt.", False),
    ],
)
def test_a_small_correction_keeps_two_thirds_of_the_words(old, new, is_small):
    assert corrections.is_small(old, new) == is_small


def test_the_imitation_ranks_a_paraphrase_above_a_gist_above_the_rest():
    memory = imitation.embed("Dem Nutzer wurde nach elf Jahren gekündigt.")
    paraphrase, gist, other = (
        memory @ imitation.embed(text)
        for text in (
            "Nach elf Jahren hat man dem Nutzer gekündigt.",
            "Jobverlust",
            "Die Tomaten sind reif.",
        )
    )
    assert paraphrase > 0.78 > gist > 0.44 > other
