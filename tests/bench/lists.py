"""The cases that have a baseline."""

from functools import partial
from itertools import cycle
from urllib.parse import parse_qs, urlsplit

from memory.stores.models import Entity
from tests.bench.baselines import STOCK_LIST, list_short_term_as_novaberg_does
from tests.bench.timing import Case

DEEP_PAGE = 40


def cases(curator, size):
    entities, themes, ranked = curator.counts.entities, curator.counts.themes, curator.ranked
    bundles = {
        "all": {},
        "common entity": {"entity": ranked(entities, 0, 3)},
        "rare entity": {"entity": ranked(entities, 100, 300)},
        "common theme": {"theme": ranked(themes, 0, 3)},
        "rare theme": {"theme": ranked(themes, 150, 500)},
    }
    for name, query in bundles.items():
        yield from _listed(curator, f"bundle: {name}", "memories/", "memories/", query, query, 0.5)

    yield from _listed(curator, "queue", "butler/list/", "queue/", {}, {"loose": 1}, 0.5)

    rare = Entity.objects.in_bulk([ranked(entities, 300, 400) for _ in range(5)]).values()
    searches = {
        "common word": ["Garten", "Bruno", "Teleskop", "Werkstatt", "Kilometer"],
        "rare word": [entity.name for entity in rare],
        "two words": ["Anna Risotto", "Tobias Titisee", "Brahms Cello", "Gisela Schach"],
        "no match": ["Zeppelin", "Quittengelee", "Dachgepäckträger", "Mofa", "Hamburg"],
    }
    for name, words in searches.items():
        yield from _searched(curator, f"search: {name}", words, None if size == "real" else 0.2)

    novaberg = partial(list_short_term_as_novaberg_does, curator.access)
    ratio = 0.01 if size == "decade" else 0.05
    yield Case("short-term, page", partial(curator.open, "memories/", store="kzg"), novaberg, ratio)
    yield Case("short-term, API", partial(curator.get, "memories/", store="kzg"), novaberg, ratio)


def _listed(curator, name, page, api, query, stock_query, ratio):
    stock = partial(curator.open, STOCK_LIST, **stock_query)
    yield Case(f"{name}, page", partial(curator.open, page, **query), stock, ratio)
    yield Case(f"{name}, API", partial(curator.get, api, **query), stock, ratio)
    has_deep_page = not curator.browser.get(STOCK_LIST, {**stock_query, "p": DEEP_PAGE}).has_header(
        "Location"
    )
    if has_deep_page and (cursor := _deep_cursor(curator, api, query)):
        stock, query = partial(stock, p=DEEP_PAGE), {**query, "cursor": cursor}
        yield Case(f"{name}, page {DEEP_PAGE}", partial(curator.open, page, **query), stock, ratio)
        yield Case(f"{name}, API {DEEP_PAGE}", partial(curator.get, api, **query), stock, ratio)


def _searched(curator, name, words, ratio):
    """Words differ widely in cost, so each round takes the next."""
    query, coming = {}, cycle(words)

    def search(through, path):
        return lambda: through(path, **query)

    stock = search(curator.open, STOCK_LIST)
    for route, through in ("page", curator.open), ("API", curator.get):
        ours = search(through, "memories/")
        turn = {"before": lambda: query.update(q=next(coming)), "fewest_rounds": len(words)}
        yield Case(f"{name}, {route}", ours, stock, ratio, **turn)


def _deep_cursor(curator, api, query):
    cursor = {}
    for limit in (500, 500, 500, 50 * (DEEP_PAGE - 1) - 1500):
        if not (following := curator.get(api, **query, **cursor, limit=limit).json()["next"]):
            return None
        cursor = {"cursor": parse_qs(urlsplit(following).query)["cursor"][0]}
    return cursor["cursor"]
