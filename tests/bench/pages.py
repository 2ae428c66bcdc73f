"""The cases that have a time limit, or are only measured."""

from functools import partial
from itertools import cycle

from django.core.files.uploadedfile import SimpleUploadedFile

from memory.stores.models import Entity
from memory.stores.sync import sync
from novaberg_admin.cache import forget_all
from tests.bench.store import API
from tests.bench.timing import Case

BULK = 10_000
DAILY = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:daily
SUMMARY:Probe
DTSTART:20400101T090000Z
RRULE:FREQ=DAILY;COUNT=1000
END:VEVENT
END:VCALENDAR
"""
FIXED = {
    "butler's first page": ("butler/", None),
    "butler's tab counts": ("butler/counts/", None),
    "chart: decay history": ("emotions/", 150),
    "chart: long view": ("emotions/long-view/", 150),
    "chart: long view, all years": ("emotions/long-view/?days=0", 150),
    "chart: what if": ("emotions/what-if/?factor=1.2", 150),
    "chart: a bundle's emotions": ("emotions/bundle/", 150),
    "what fades next": ("emotions/fading/", None),
    "emotions, API": (f"{API}emotions/?source=log", None),
    "timeline: agenda": ("timeline/", None),
    "timeline: month": ("timeline/month/", 80),
    "timeline: year": ("timeline/year/", None),
    "timeline, API": (f"{API}timeline/", None),
    "overview": ("", 150),
    "likely duplicate entities": ("entities/duplicates/", None),
    "near-duplicate themes": ("themes/clusters/", None),
    "facts": ("facts/", None),
    "objects": ("objects/", None),
    "overview: shares bound": ("overview/bound/", 150),
    "overview: findings": ("overview/findings/", 150),
}
ALSO_AFTER_A_CHANGE = {
    "likely duplicate entities",
    "near-duplicate themes",
    "overview",
    "overview: shares bound",
    "butler's tab counts",
    "chart: long view",
    "chart: a bundle's emotions",
}


def cases(curator, size):
    yield from _bundles(curator)
    yield from _features(curator)
    yield from _upkeep(curator)
    yield from _writes(curator)


def _bundles(curator):
    page, entity = curator.open, curator.ranked(curator.counts.entities, 0, 3)
    names = list(Entity.objects.of(curator.access).order_by("pk").values_list("name", flat=True))

    def typed(values):
        return curator.random.choice(values)[: curator.random.randint(1, 6)]

    for axis, values in ("entity", names), ("theme", list(curator.counts.themes)):
        options = partial(page, "options/", axis=axis)
        yield Case(f"autocomplete: {axis}", lambda o=options, v=values: o(typed=typed(v)), p95=30)
    for name, query in ("all", {}), ("common entity", {"entity": entity}):
        facets = partial(page, "facets/", **query)
        yield Case(f"facets: {name}", facets, p95=150)
        yield Case(f"facets: {name}, after a change", facets, p95=150, before=curator.change)
    yield Case("search: entities and themes", lambda: page("hits/", q=typed(names)))
    yield Case("an entity's facts and objects", partial(page, f"entities/{entity}/world/"))
    yield Case("an entity's graph", partial(page, f"entities/{entity}/graph/"))
    for index in ("entities", "themes", "time"):
        yield Case(f"index of {index}", partial(page, f"{index}/"))
    yield Case("a memory's page", lambda: page(f"memories/{curator.some_node()}/"))
    yield Case("its neighbours", lambda: page(f"memories/{curator.some_node()}/related/"))
    yield Case("its editor", lambda: page(f"memories/{curator.some_node()}/editor/"))
    yield Case("sidebar counts", partial(page, "counts/"))
    yield Case("sidebar counts, after a change", partial(page, "counts/"), before=curator.change)
    yield Case("journal", partial(page, "changes/"))


def _upkeep(curator):
    def export():
        response = curator.get("export/", entity=curator.ranked(curator.counts.entities, 0, 1))
        sum(map(len, response.streaming_content))
        return response

    yield Case("reminders", partial(curator.open, "reminders/"))
    yield Case("all health checks", partial(curator.open, "health/"), p95=2000, before=forget_all)
    yield Case("export of the commonest entity", export)
    for call in "facets", "entities", "themes", "facts", "objects", "reminders", "changes":
        yield Case(f"{call}, API", partial(curator.get, f"{call}/"))
    yield Case("calendar export", lambda: curator.get("timeline/export/").getvalue(), once=True)

    def import_calendar():
        file = SimpleUploadedFile("daily.ics", DAILY.encode())
        data = {"file": file, "from": "2040-01-01", "to": "2045-01-01"}
        response = curator.script.post(f"{API}timeline/import/", data)
        assert response.json()["created"] == 1000, response.content
        return response

    yield from _in_bulk(curator, "calendar import of 1,000", import_calendar, p95=None)


def _features(curator):
    page, change = curator.open, curator.change
    loose = cycle(row["ref"] for row in curator.get("queue/", limit=500).json()["results"])
    yield Case("butler card", lambda: page(f"butler/cards/{next(loose)}/"), p95=80, before=change)
    yield Case(
        "suggestions, API", lambda: curator.get(f"memories/{next(loose)}/suggestions/"), p95=80
    )
    yield Case(
        "a memory's fading", lambda: page(f"memories/{curator.some_node()}/fading/"), p95=150
    )
    for name, (path, p95) in FIXED.items():
        yield Case(name, partial(page, path), p95=p95)
        if name in ALSO_AFTER_A_CHANGE:
            yield Case(f"{name}, after a change", partial(page, path), p95=p95, before=change)


def _writes(curator):
    entity = curator.entity

    def bind(refs):
        return curator.post("bindings/", refs=refs, add_entities=[entity], add_themes=["Viele"])

    written = []

    def change():
        written.append(curator.change())

    yield Case("a binding", curator.change, p95=80)
    yield Case("a binding, undone", lambda: curator.undo(written.pop()), p95=80, before=change)
    refs = [f"lzg:{pk}" for pk in curator.nodes[-BULK:]]
    yield from _in_bulk(curator, "binding up to 10,000", partial(bind, refs))
    theme = next(name for name, uses in curator.counts.themes.most_common() if uses <= BULK)
    merge = partial(curator.post, "themes/merge/", sources=[theme], target="Probe")
    yield from _in_bulk(curator, "merging a theme of up to 10,000", merge)
    source = curator.post("entities/", name="Doppelt").json()["id"]
    curator.post("bindings/", refs=refs, add_entities=[source])
    merge = partial(curator.post, f"entities/{entity}/merge/", sources=[source])
    yield from _in_bulk(curator, "merging an entity of up to 10,000", merge)


def _in_bulk(curator, name, write, p95=3000):
    """A write and its undo. Each waits for the poll that a server would have made meanwhile."""
    written = []
    options = {"p95": p95, "before": sync, "once": True}
    yield Case(name, lambda: written.append(write()), **options)
    if written:
        yield Case(f"{name}, undone", lambda: curator.undo(written[0]), **options)
