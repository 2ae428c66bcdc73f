"""The search by meaning, on the rig's model."""

import tomllib
from pathlib import Path
from random import Random

import pytest

from memory.demo.load import write_demo
from memory.demo.plan import STORIES
from memory.meaning import embedder, signatures
from memory.stores.models import Node
from tests import novaberg

GISTS = tomllib.loads(Path(__file__).with_name("gists.toml").read_text())["gists"]
OTHERS = 300


def demo_texts():
    write_demo(STORIES)
    texts = set(Node.objects.filter(user_id="demo").values_list("text", flat=True))
    return Random(1).sample(sorted(texts), min(len(texts), OTHERS))


@pytest.mark.skipif("config.getoption('verbose') < 2", reason="A measurement: run with -vv -s.")
def test_report_how_many_gists_find_their_memory_among_the_first_five(stores, request):
    texts = [*demo_texts(), *(text for _gist, text in GISTS)]
    real = request.getfixturevalue("real")
    vectors = embedder.embed(texts, 300)
    refs = {
        text: f"lzg:{novaberg.node(text, embedding=vector).pk}"
        for text, vector in zip(texts, vectors, strict=True)
    }
    signatures.catch_up()

    def first_five(gist):
        found = real.curator.api("get", "search/", {"q": gist, "limit": 5}).json()
        return [each["ref"] for each in found["results"]]

    def by_the_model_alone(gist):
        return [texts[at] for at in (vectors @ real.embed(gist)).argsort()[-5:]]

    missed = [gist for gist, text in GISTS if refs[text] not in first_five(gist)]
    beyond = [gist for gist, text in GISTS if text not in by_the_model_alone(gist)]
    print(f"{len(GISTS) - len(missed)} of {len(GISTS)} among {len(texts)} memories, not {missed}")
    print(f"By the cosine alone, {len(GISTS) - len(beyond)}, not {beyond}")
    assert len(missed) <= len(beyond)
