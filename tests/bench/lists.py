"""The cases that have a baseline."""

import gzip
from functools import partial
from itertools import cycle
from urllib.parse import parse_qs, urlsplit

from memory.stores.models import Entity
from tests.bench.baselines import STOCK_LIST
from tests.bench.timing import Case
from tests.bench.writer import reinforce
from tests.processes import eventually

DEEP_PAGE = 40
PAGE_RATIO, API_RATIO, SEARCH_RATIO = 0.4, 0.33, 0.125
NO_MATCH = ["Zeppelin", "Quittengelee", "Dachgepäckträger", "Mofa", "Wuppertal"]


def cases(curator, size):
    yield from _lists(curator)
    yield from _searches(curator, 1 if size == "real" else SEARCH_RATIO)
    facets, stock = partial(curator.open, "facets/"), partial(curator.open, STOCK_LIST)
    yield Case("facets, while nothing changes", facets, stock, 1, before=partial(_counted, facets))


def _lists(curator):
    entities, themes, ranked = curator.counts.entities, curator.counts.themes, curator.ranked
    theme = {"theme": ranked(themes, 0, 3)}
    bundles = {
        "all": {},
        "a common entity": {"entity": ranked(entities, 0, 3)},
        "a common theme": theme,
    }
    for name, query in bundles.items():
        yield from _listed(curator, f"list: {name}", "memories/", "memories/", query, query)
    if cursor := _deep_cursor(curator):
        name, deep = f"list: all, from row {50 * (DEEP_PAGE - 1):,}", {"cursor": cursor}
        yield from _listed(curator, name, "memories/", "memories/", deep, {"p": DEEP_PAGE})
    yield from _listed(curator, "list: loose notes", "butler/list/", "queue/", {}, {"loose": 1})
    ours, stock = (partial(curator.open, path, **theme) for path in ("memories/", STOCK_LIST))
    name, write = "list: a common theme after a write, page", partial(reinforce, curator)
    yield Case(name, ours, stock, PAGE_RATIO, before=write)


def _listed(curator, name, page, api, query, stock_query):
    stock = partial(curator.open, STOCK_LIST, **stock_query)
    yield Case(f"{name}, page", partial(curator.open, page, **query), stock, PAGE_RATIO)
    yield Case(f"{name}, API", partial(curator.get, api, **query), stock, API_RATIO)


def _searches(curator, ratio):
    def words(first, last):
        return [curator.ranked(curator.words, first, last) for _ in range(5)]

    rare = [curator.ranked(curator.counts.entities, 300, 400) for _ in range(5)]
    searches = {
        "a very common word": words(0, 5),
        "a common word": words(20, 200),
        "a rare name": [entity.name for entity in Entity.objects.in_bulk(rare).values()],
        "two words": list(map(" ".join, zip(words(0, 20), words(20, 200), strict=True))),
        "no match": NO_MATCH,
    }
    for name, queries in searches.items():
        yield _searched(curator, f"words: {name}, page", curator.open, queries, ratio)
    mixed = [queries[0] for queries in searches.values()]
    yield _searched(curator, "words: one of each, API", curator.get, mixed, ratio)
    name = "words: one of each after a write, page"
    yield _searched(curator, name, curator.open, mixed, ratio, reinforce)


def _searched(curator, name, through, queries, ratio, meanwhile=lambda curator: None):
    """Words differ widely in cost, so each round takes the next."""
    query, coming = {}, cycle(queries)

    def before():
        query.update(q=next(coming))
        meanwhile(curator)

    return Case(
        name,
        lambda: through("memories/", **query),
        lambda: curator.open(STOCK_LIST, **query),
        ratio,
        before=before,
        fewest_rounds=len(queries),
    )


def _counted(facets):
    eventually(lambda: b"load delay" not in gzip.decompress(facets().content))


def _deep_cursor(curator):
    cursor = {}
    for limit in (500, 500, 500, 50 * (DEEP_PAGE - 1) - 1500):
        if not (following := curator.get("memories/", **cursor, limit=limit).json()["next"]):
            return None
        cursor = {"cursor": parse_qs(urlsplit(following).query)["cursor"][0]}
    return cursor["cursor"]
