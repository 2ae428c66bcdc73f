"""The cases that have a time limit, or are only measured."""

from functools import partial

from memory.stores.models import Entity
from novaberg_admin.cache import forget_all
from tests.bench.timing import Case

BULK = 10_000


def cases(curator, size):
    yield from _bundles(curator)
    yield from _upkeep(curator)
    yield from _writes(curator)


def _bundles(curator):
    page, entity = curator.open, curator.ranked(curator.counts.entities, 0, 3)
    names = list(Entity.objects.of(curator.access).order_by("pk").values_list("name", flat=True))

    def typed(values):
        return curator.random.choice(values)[: curator.random.randint(1, 6)]

    def change():
        curator.undo(curator.post("bindings/", refs=[curator.some_node()], add_themes=["Probe"]))

    for axis, values in ("entity", names), ("theme", list(curator.counts.themes)):
        options = partial(page, "options/", axis=axis)
        yield Case(f"autocomplete: {axis}", lambda o=options, v=values: o(typed=typed(v)), p95=30)
    for name, query in ("all", {}), ("common entity", {"entity": entity}):
        facets = partial(page, "facets/", **query)
        yield Case(f"facets: {name}", facets, p95=150)
        yield Case(f"facets: {name}, after a change", facets, p95=150, before=change)
    yield Case("search: entities and themes", lambda: page("hits/", q=typed(names)))
    yield Case("an entity's facts and objects", partial(page, f"entities/{entity}/world/"))
    for index in ("entities", "themes", "time"):
        yield Case(f"index of {index}", partial(page, f"{index}/"))
    yield Case("a memory's page", lambda: page(f"memories/{curator.some_node()}/"))
    yield Case("its neighbours", lambda: page(f"memories/{curator.some_node()}/related/"))
    yield Case("its editor", lambda: page(f"memories/{curator.some_node()}/editor/"))
    yield Case("sidebar counts", partial(page, "counts/"))
    yield Case("sidebar counts, after a change", partial(page, "counts/"), before=change)
    yield Case("journal", partial(page, "changes/"))


def _upkeep(curator):
    def export():
        response = curator.get("export/", entity=curator.ranked(curator.counts.entities, 0, 1))
        sum(map(len, response.streaming_content))
        return response

    yield Case("reminders", partial(curator.open, "reminders/"))
    yield Case("all health checks", partial(curator.open, "health/"), p95=2000, before=forget_all)
    yield Case("export of the commonest entity", export)


def _writes(curator):
    entity = curator.ranked(curator.counts.entities, 300, 400)

    def bind(refs):
        return curator.post("bindings/", refs=refs, add_entities=[entity], add_themes=["Probe"])

    yield from undone(curator, "a binding", lambda: bind([curator.some_node()]), 80)
    refs = [f"lzg:{pk}" for pk in curator.nodes[-BULK:]]
    yield from undone(curator, "binding up to 10,000", partial(bind, refs), 3000)


def undone(curator, name, write, p95):
    """A write and its undo as two cases, which leave the store as it was."""
    written = []

    def do():
        written.append(write())
        return written[-1]

    def undo():
        return curator.undo(written.pop()) if written else None

    yield Case(name, do, p95=p95, before=undo)
    undo()
    yield Case(f"{name}, undone", undo, p95=p95, before=do)
