"""Rates on model-labelled sentences that were written after the rules. `-s` prints them.

Only a file's first run measures anything. After a change to the rules, write a new one.
"""

import pytest

from memory.butler.names.known import KnownNames
from memory.butler.names.words import Words
from tests.butler.cases import cases, expected, first_suggestion


def rate(label, outcomes):
    print(f"{label}: {sum(outcomes)} of {len(outcomes)}")
    return sum(outcomes) / len(outcomes)


def test_time_phrases():
    every = cases("time-phrases-held-out.tsv")
    dated = [first_suggestion(case) == expected(case) for case in every if case["start"]]
    undated = [any(first_suggestion(case)) for case in every if not case["start"]]
    assert rate("first suggestion right", dated) >= 0.92
    assert rate("suggestions for sentences without a date", undated) <= 0.05


@pytest.mark.parametrize("file", ["names.tsv", "names-held-out.tsv"])
def test_names(file):
    every = [(c["text"], set(c["entities"].split(";")) - {""}) for c in cases(file)]
    names = sorted({name for _text, meant in every for name in meant})
    known = KnownNames((name, index) for index, name in enumerate(names))
    found, sure = [], []
    for text, meant in every:
        offered = [(names[i], m.doubt) for m in known.mentions(Words(text)) for i in m.ids]
        found += [name in dict(offered) for name in meant]
        sure += [name in meant for name, doubt in offered if doubt is None]
    assert rate("known names suggested", found) >= 0.95
    assert rate("sure names right", sure) >= 0.98
