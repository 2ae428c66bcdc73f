import csv
import math
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.conversations.utterances import record
from memory.emotion import periods
from memory.emotion.decay import decay, node_lifetime, node_weight, weigh
from memory.emotion.direction import direction
from memory.stores.emotion_constants import Constants
from memory.stores.emotions import EMOTIONS, Feeling, named
from novaberg_admin.errors import Invalid

PRESENT = Constants()
TABLE = Path(__file__).parents[3] / "shared/novaberg/emotions.tsv"
feelings = st.builds(
    Feeling.of, st.sampled_from([*(e.name for e in EMOTIONS), "fernweh"]), st.floats(-1, 2)
)


def test_the_dismissal_outlasts_the_small_annoyance():
    assert round(decay(5, 0.8, PRESENT), 3) == 0.755
    assert round(decay(5, 0.2, PRESENT), 3) == 0.646
    position_only = replace(PRESENT, persistence=0)
    assert round(decay(5, 0.8, position_only), 2) == round(decay(5, 0.2, position_only), 2) == 0.62


@pytest.mark.skipif(not TABLE.exists(), reason="needs Novaberg's table of emotions")
def test_the_emotions_are_novabergs():
    for row in csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t"):
        for name in [row["emotion"], *(row["synonyms"] or "").split()]:
            emotion = named(name)
            assert (emotion.name, emotion.sector) == (row["emotion"], int(row["sector"]))
            assert emotion.default_arousal == float(row["default_arousal"])
            assert emotion.fade == float(row["arousal_fade"])


@pytest.mark.parametrize(
    ("given_as", "meant"),
    [
        (("Ärger ", "0,7"), ("aerger", 0.7, True)),
        (("ZORN", " High"), ("wut", 0.8, False)),
        (("freude", 7), ("freude", 1, True)),
        (("freude", 0), ("freude", 0, True)),
        (("verzweiflung", "nan"), ("verzweiflung", 0.8, False)),
        (("Mitgefühl", True), ("traurigkeit", 0.4, False)),
        (("Fernweh", True), ("Fernweh", 0.5, False)),
    ],
)
def test_spellings(given_as, meant):
    emotion, arousal, measured = Feeling.of(*given_as)
    assert (emotion.name, arousal, measured) == meant


@given(st.lists(feelings, min_size=1, max_size=30))
def test_each_emotion_felt_has_a_weight_from_0_to_1(felt):
    weighed = weigh(felt, PRESENT)
    assert {each.emotion for each in weighed} == {feeling.emotion for feeling in felt}
    assert all(0 <= each.weight <= 1 and 0 <= each.arousal <= 1 for each in weighed)


@given(st.integers(1, 99), st.floats(0, 0.9))
def test_a_turn_fades_with_its_position_and_slower_when_aroused(position, arousal):
    now = decay(position, arousal, PRESENT)
    assert decay(position + 1, arousal, PRESENT) < now < decay(position, arousal + 0.1, PRESENT)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("stress stress wut", "spirale"),
        ("stress wut wut", "plateau"),
        ("wut wut wut freude wut", "plateau"),
        ("freude freude wut neutral stress", "absturz"),
        ("freude wut neutral stress stress", "einbruch"),
        ("neutral neutral", "plateau"),
    ],
)
def test_direction_without_numeric_arousal(names, expected):
    assert direction([Feeling.of(name, None) for name in names.split()]) == expected


@given(
    st.dictionaries(
        st.sampled_from(["emotion", "arousal", "style"]),
        st.none() | st.booleans() | st.floats() | st.text() | st.lists(st.integers()),
    )
)
def test_any_record_is_read_or_named_as_a_flaw(fields):
    feeling, _style, flaws = record(fields, "style")
    assert 0 <= feeling.arousal <= 1 if feeling else flaws


@given(st.floats(0.1, 50))
def test_a_node_is_retired_when_it_reaches_the_floor(weight):
    assert node_weight(weight, node_lifetime(weight, PRESENT), PRESENT) == pytest.approx(0.1)
    assert node_lifetime(weight, replace(PRESENT, node_rate=0)) == math.inf


def test_constants_go_by_novabergs_names():
    given_as = {"EMOTION_DECAY_FACTOR": "1,5", "EMOTION_MAX_TURNS": " 20", "STIL_ANALYSE_TURNS": ""}
    assert Constants.read(given_as) == Constants(factor=1.5, weight_turns=20)


@pytest.mark.parametrize("text", ["viele", "0", "2.5", "inf"])
def test_a_wrong_constant_is_named(text):
    with pytest.raises(Invalid, match="EMOTION_MAX_TURNS must be a whole number from 1"):
        Constants.read({"EMOTION_MAX_TURNS": text})


@given(st.dates(min_value=date(1990, 1, 1), max_value=date(2060, 1, 1)), st.data())
def test_few_buckets_cover_a_range_exactly(first, data):
    last = first + timedelta(days=data.draw(st.integers(0, 6000)))
    buckets = periods.buckets(first, last)
    assert len(buckets) <= 130
    assert (buckets[0].first, buckets[-1].last) == (first, last)
    assert all((b.first - a.last).days == 1 for a, b in pairwise(buckets))
