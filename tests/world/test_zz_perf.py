import cProfile
import os
import pstats
import time
from dataclasses import replace

from memory.bundles.facets import facets
from memory.bundles.filters import Filters
from memory.demo.load import generating
from memory.stores.models import *
from memory.stores.sync import sync
from memory.world.entities import duplicates as D
from memory.world.entities.merging import merge_entities
from memory.world.themes import likeness
from memory.world.themes.merging import merge_themes
from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch
from novaberg_admin.journal.undo import undo
from tests.bench.sizes import DECADE
from tests.people import signed_in


def T(name, f, prof=False):
    p = cProfile.Profile()
    w, c = time.perf_counter(), time.process_time()
    r = p.runcall(f) if prof else f()
    print(
        f"{name}: {time.perf_counter() - w:.2f}s wall {time.process_time() - c:.2f}s cpu load {os.getloadavg()[0]:.1f}",
        getattr(r, "counts", ""),
        flush=True,
    )
    if prof:
        pstats.Stats(p).sort_stats("cumtime").print_stats("world/(memory|novaberg_admin)", 22)
    return r


def test_perf(stores):
    def build():
        with generating([replace(DECADE, embeddings=False, logs_turns=False, edges_per_node=0)], 1):
            pass
        sync()
        fetch("VACUUM ANALYZE")

    T("build", build)
    a = Access.of_operator("bench", "nova")
    f = facets(a, Filters())
    print(
        Entity.objects.count(),
        len(f.themes),
        f.entities.most_common(5),
        f.themes.most_common(5),
        Fact.objects.count(),
        Object.objects.count(),
        Property.objects.count(),
    )
    import pickle

    pickle.dump(
        (dict(f.themes), list(Entity.objects.values_list("name", flat=True))),
        open("/tmp/world-shots/data.pkl", "wb"),
    )
    for _ in range(2):
        d = T("duplicates", lambda: D._find(a))
        c = T("clusters", lambda: likeness.clusters(f.themes))
    names = dict(Entity.objects.values_list("pk", "name"))
    print(len(d), [(names[x], names[y], str(r)) for x, y, r in d[:: max(len(d) // 25, 1)]])
    print(len(c), c[:: max(len(c) // 25, 1)])
    t, s = (Entity.objects.create if 0 else None), None
    from tests import novaberg as nb

    t, s = nb.entity("Ziel", user_id="bench"), nb.entity("Quelle", user_id="bench")
    fetch(
        "UPDATE lzg_knoten SET entitaet_ids = entitaet_ids || %s::int, themen = themen || 'Quelle'::text WHERE id IN (SELECT id FROM lzg_knoten ORDER BY random() LIMIT 7700)",
        [s.pk],
    )
    for e in ShortTermEntry.objects.all()[:2300]:
        nb.redis().hset(
            e.key,
            mapping={
                "entitaet_ids": ",".join(map(str, [*e.entity_ids, s.pk])),
                "themen": ", ".join([*e.themes, "Quelle"]),
            },
        )
    sync()
    fetch("VACUUM ANALYZE")
    for prof in False, False, True:
        done = T("merge", lambda: merge_entities(a, t.pk, [s.pk]), prof)
        T("undo", lambda: undo(a, done.change_id), prof)
    for prof in False, False, True:
        done = T("theme merge", lambda: merge_themes(a, ["Quelle"], "Ziel"), prof)
        T("undo", lambda: undo(a, done.change_id))
    cl = signed_in("c", "bench/*:curator")
    top = f.entities.most_common(1)[0][0]
    for _ in range(2):
        for path in (
            "entities/duplicates/",
            "themes/clusters/",
            f"entities/{top}/names/",
            f"entities/{top}/graph/",
            "facts/",
            "objects/",
        ):
            T(path, lambda: cl.page(path, pair="bench/nova"))
    for path in "entities/", "themes/", "facts/", "objects/":
        T("api " + path, lambda: cl.api("get", path, pair="bench/nova"))
