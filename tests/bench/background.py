"""The worker's first passes and renewals, and what the optional indexes cost Novaberg."""

import sys
import time
from statistics import median

from django.conf import settings
from django.core.management import call_command
from django.db.models import F

from memory.conversations.models import IndexedTurn
from memory.meaning import signatures
from memory.meaning.models import Renewal
from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.query.shortlist import horizons
from memory.review.models import Reading
from memory.stores.models import LogRow, Node
from novaberg_admin import versions
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import carriers
from novaberg_admin.database import fetch
from tests.bench.report import Figure
from tests.bench.server import Server
from tests.bench.timing import milliseconds
from tests.bench.writer import PAIR, take_a_turn
from tests.processes import eventually

PATIENCE_SECONDS = 1800
QUIET_SECONDS = 6
MANY = 1500


def _has_words():
    return all(carrier.name in horizons() for carrier in carriers())


def _has_signatures():
    return all(f"{carrier.name} signatures" in horizons() for carrier in signatures.stores())


def _has_turns():
    newest = LogRow.objects.filter(kind=LogRow.TURN).order_by("-pk").values("pk")[:1]
    turns = IndexedTurn.objects.all()
    return turns.filter(pk__in=newest).exists() and not turns.filter(words=None).exists()


def _has_repeats():
    access = Access.of_operator(**PAIR)
    return Reading.objects.count() >= Selection(access, Filters(store=("lzg", "kzg"))).count()


FIRST_PASSES = {
    "words": (_has_words, 60),
    "meaning": (_has_signatures, None),
    "conversations": (_has_turns, None),
    "repeats": (_has_repeats, 300),
}


def first_start(ollama):
    """The passes run side by side, and each time counts from the command."""
    fetch(f"DROP SCHEMA IF EXISTS {settings.OUR_SCHEMA} CASCADE")
    with Server(ollama) as server:
        seconds = {}
        while waiting := FIRST_PASSES.keys() - seconds.keys():
            assert time.monotonic() < server.started + PATIENCE_SECONDS, (waiting, server.output)
            time.sleep(2)
            done = [name for name in waiting if FIRST_PASSES[name][0]()]
            seconds |= dict.fromkeys(done, time.monotonic() - server.started)
        for name, (_is_done, most) in FIRST_PASSES.items():
            yield Figure.of(f"first start: ready for {name}", seconds[name], "s", most)
        peak = server.peak_megabytes()[1]
        yield Figure.of("first start: the background worker's peak memory", peak, "MB", 500)
    fetch("VACUUM ANALYZE")


def catch_up_for(seconds):
    """Wait for the worker, which writes nothing once it has nothing to do."""
    snapshot, deadline = None, time.monotonic() + seconds
    while time.monotonic() < deadline:
        before, snapshot = snapshot, versions.moment().snapshot
        if snapshot == before and _has_repeats() and not Renewal.objects.exists():
            return
        time.sleep(QUIET_SECONDS)


def renewals(curator, size):
    def renewed(ids):
        curator.post("bindings/", refs=[f"lzg:{pk}" for pk in ids], add_entities=[curator.entity])
        return milliseconds(lambda: eventually(is_done, PATIENCE_SECONDS)) / 1000

    def is_done():
        return not curator.get("pending/").json()["count"]

    def compared():
        reading = Reading.objects.filter(identity=take_a_turn(curator).source_key)
        return milliseconds(lambda: eventually(reading.exists, PATIENCE_SECONDS)) / 1000

    seconds = median(compared() for _ in range(3))
    yield Figure.of("a new memory is compared for repeats", seconds, "s", 10)
    eventually(is_done, PATIENCE_SECONDS)
    nodes = curator.random.sample(curator.nodes, MANY + 1)
    yield Figure.of("edges follow one change", renewed(nodes[:1]), "s")
    if size == "real":
        yield Figure.of(f"edges follow a change of {MANY:,} nodes", renewed(nodes[1:]), "s")


def price_of_the_indexes(curator):
    """Novaberg rewrites every node's weight daily."""

    def decay(option):
        call_command("indexes", option, stdout=sys.stderr)
        fetch(f"VACUUM {Node._meta.db_table}")
        nodes = Node.objects.filter(pk__in=curator.nodes[-20_000:])
        return milliseconds(lambda: nodes.update(decayed_weight=F("decayed_weight") * 0.99))

    decay("--drop")
    rounds = [(decay("--create"), decay("--drop")) for _ in range(3)]
    indexed, plain = map(median, zip(*rounds, strict=True))
    name = "Novaberg's decay update, with the optional indexes and without"
    value = f"{indexed:,.0f} of {plain:,.0f} = {indexed / plain:.2g}"
    return Figure(name, "ratio 1.5", value, indexed / plain > 1.5)
