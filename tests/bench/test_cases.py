"""The benchmark runs rarely, so a page that it calls could move unnoticed."""

from dataclasses import replace
from itertools import chain
from types import SimpleNamespace

from memory.demo.load import generating
from tests.bench import lists, pages
from tests.bench.report import table
from tests.bench.sizes import REAL
from tests.bench.store import Curator
from tests.bench.timing import measure
from tests.jobs import catch_up


def test_every_case_runs(stores, settings):
    settings.ROOT_URLCONF = "tests.bench.baselines"
    small = replace(REAL, nodes=300, short_term=60, knowledge=9, files=5, edges_per_node=2)
    with generating([small], seed=7):
        pass
    catch_up()
    curator, options = Curator(seed=7), SimpleNamespace(rounds=1, profile=False)
    cases = chain(lists.cases(curator, "real"), pages.cases(curator))
    figures = [measure(replace(case, once=True), options) for case in cases]
    assert len(table({"real": figures}).splitlines()) == len(figures) + 2, "names are unique"
