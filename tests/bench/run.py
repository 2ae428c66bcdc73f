import re
import sys
from itertools import chain

from django.conf import settings
from django.db.models import F
from pgvector.django import CosineDistance

from memory.meaning import neighbours
from memory.query import lookup
from memory.stores import indexes
from memory.stores.models import Node
from novaberg_admin.embedded.servers import running
from tests.bench import lists, pages, served
from tests.bench.report import Figure
from tests.bench.store import Curator, build, working_copy
from tests.bench.timing import measure, milliseconds

NEIGHBOURS = 10


def run(size, options):
    settings.ROOT_URLCONF = "tests.bench.baselines"
    is_chosen = re.compile(options.only).search
    with running(settings.HOME):
        build(size, options)
        with working_copy():
            print(f"\n{size}", file=sys.stderr)
            curator = Curator(options.seed)
            cases = chain(lists.cases(curator, size), pages.cases(curator, size))
            figures = [measure(case, size, options) for case in cases if is_chosen(case.name)]
            if size != "fleet" and is_chosen("recall"):
                figures.append(recall(curator, options.rounds))
            if is_chosen("served"):
                figures += served.figures(curator, size, options)
            if size == "decade" and is_chosen("price of the indexes"):
                figures.append(price_of_the_indexes(curator))
    return figures


def recall(curator, rounds):
    access, found = curator.access, 0
    for _ in range(rounds):
        memory = lookup.memory(access, curator.some_node())
        distance = CosineDistance("embedding", neighbours.embedding(access, memory))
        others = Node.objects.of(access).filter(active=True).exclude(pk=memory.id)
        exact = set(others.order_by(distance).values_list("pk", flat=True)[:NEIGHBOURS])
        found += sum(pk in exact for pk, _ in neighbours.nearest(access, memory, NEIGHBOURS))
    name = f"recall of the {NEIGHBOURS} nearest neighbours"
    return Figure(name, "", f"{found / rounds / NEIGHBOURS:.1%}")


def price_of_the_indexes(curator):
    """Novaberg rewrites every node's weight daily. This drops the indexes, so it comes last."""

    def decay(ids):
        nodes = Node.objects.filter(pk__in=ids)
        return milliseconds(lambda: nodes.update(decayed_weight=F("decayed_weight") * 0.99))

    indexed = decay(curator.nodes[:5000])
    for name in indexes.present():
        indexes.drop(name)
    plain = decay(curator.nodes[5000:10_000])
    value = f"{indexed:,.0f} of {plain:,.0f} = {indexed / plain:.2g}"
    return Figure("Novaberg's update of 5,000 nodes, with the indexes and without", "", value)
