"""The butler's themes on long, abstract texts, with the rig's model."""

import tomllib
from pathlib import Path

import pytest

from memory.butler.evaluation import evaluate
from memory.meaning import embedder, signatures
from novaberg_admin.carriers import Axis
from tests import novaberg

SETS = Path(__file__).with_name("musings")


@pytest.mark.skipif("config.getoption('verbose') < 2", reason="A measurement: run with -vv -s.")
@pytest.mark.parametrize("name", ["first", "fresh"])
def test_report_how_many_sure_themes_are_right(real, nova, name):
    musings = tomllib.loads((SETS / f"{name}.toml").read_text())["musings"]
    vectors = embedder.embed([text for _themes, text in musings], 300)
    for (themes, text), vector in zip(musings, vectors, strict=True):
        novaberg.node(text, themes=themes.split(", "), embedding=vector)
    signatures.catch_up()
    score = evaluate(nova, Axis.THEME, len(musings))
    print(score)
    assert score.sure_right >= 0.9 * score.sure > 0
