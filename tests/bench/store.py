"""A size's data, built once and kept, and a curator who works on it."""

import re
import sys
from collections import Counter
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from itertools import count
from random import Random

import psycopg
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connections
from django.test import Client
from django.utils import timezone
from knox.models import AuthToken

from memory.demo.load import generating
from memory.query.facets import facets
from memory.query.filters import Filters
from memory.stores.models import Entity, Node
from memory.stores.sync import leave
from novaberg_admin.access.pairs import granted
from novaberg_admin.database import fetch
from novaberg_admin.embedded.home import DATABASE
from novaberg_admin.models import Grant
from novaberg_admin.preparation import prepare
from tests import novaberg
from tests.bench.sizes import FLEET_COPIES, SIZES
from tests.people import MODEL_BACKEND

PAGES, API = "/p/bench/nova/", "/api/v1/pairs/bench/nova/"
COPY = "bench"
# Short-term entries expire, so older data would be too small.
KEEPS_FOR = timedelta(days=2)


def build(size, options):
    prepare()
    first = Entity.objects.order_by("pk").first()
    built_at = first and first.written_at + timedelta(SIZES[size].days)
    if options.rebuild or not built_at or timezone.now() - built_at > KEEPS_FOR:
        print(f"Building {size} in {settings.HOME.path}", file=sys.stderr)
        novaberg.wipe()
        with generating([SIZES[size]], options.seed):
            pass
        if size == "fleet":
            multiply(FLEET_COPIES)
        fetch("VACUUM ANALYZE")
    leave()


def multiply(copies):
    """Generating a million nodes would take half an hour."""
    own = ["user_id", "kzg_quell_key", "kzg_erstellt_am"]
    kept = ", ".join({f.column for f in Node.fields().values()} - {*own, "id", "embedding"})
    users = [user for user, times in copies.items() for _ in range(times)]
    fetch(
        f"""INSERT INTO lzg_knoten ({kept}, {", ".join(own)})
        SELECT {kept}, name, concat(kzg_quell_key, ':', number),
            kzg_erstellt_am - number * interval '7 minutes'
        FROM lzg_knoten, unnest(%s::text[]) WITH ORDINALITY copies(name, number)
        ORDER BY kzg_erstellt_am""",
        [users],
    )


@contextmanager
def working_copy():
    """Writes would bloat the kept tables, and so slow the next run's baselines."""
    connections.close_all()
    with psycopg.connect(settings.POSTGRES_URL, dbname="postgres", autocommit=True) as server:
        server.execute(f"DROP DATABASE IF EXISTS {COPY} WITH (FORCE)")
        server.execute(f"CREATE DATABASE {COPY} TEMPLATE {DATABASE} STRATEGY file_copy")
        for connection in connections.all():
            connection.settings_dict["NAME"] = COPY
        try:
            yield
        finally:
            connections.close_all()
            server.execute(f"DROP DATABASE {COPY} WITH (FORCE)")


class Curator:
    """Calls the product in this process, through all of its middleware."""

    def __init__(self, seed):
        account, _ = User.objects.get_or_create(username="bench", is_staff=True)
        Grant.objects.get_or_create(
            account=account, user_id="bench", character_id="*", role="curator"
        )
        self.access = granted(account, "bench", "nova")
        self.random = Random(seed)
        self._numbers = count()
        self.token = AuthToken.objects.create(account, timedelta(hours=3))[1]
        self.browser = Client(headers={"host": "localhost", "accept-encoding": "gzip"})
        self.browser.force_login(account, MODEL_BACKEND)
        self.script = Client(headers={"host": "localhost", "authorization": f"Token {self.token}"})

    def open(self, path, **query):
        return _checked(self.browser.get(path if path[:1] == "/" else PAGES + path, query))

    def get(self, path, **query):
        return _checked(self.script.get(API + path, query))

    def post(self, path, **data):
        return _checked(self.script.post(API + path, data, content_type="application/json"))

    def undo(self, written):
        return self.post(f"changes/{written.json()['change']}/undo/")

    def change(self):
        """Something small, so that whatever was kept has to follow."""
        refs = [f"lzg:{self.nodes[next(self._numbers)]}"]
        return self.post("bindings/", refs=refs, add_themes=["Probe"], add_entities=[self.entity])

    @cached_property
    def entity(self):
        """A rare one, to bind."""
        return self.ranked(self.counts.entities, 300, 400)

    @cached_property
    def counts(self):
        return facets(self.access, Filters())

    def ranked(self, counts, first, last):
        """One of the commonest values, from between these ranks."""
        return self.random.choice(counts.most_common(last)[first - last :])[0]

    @cached_property
    def nodes(self):
        ids = Node.objects.of(self.access).filter(active=True).order_by("pk")
        return list(ids.values_list("pk", flat=True))

    def some_text(self):
        return Node.objects.get(pk=self.random.choice(self.nodes)).text

    def some_question(self):
        return " ".join(self.some_text().split()[:8])

    @cached_property
    def words(self):
        """The nouns and names of some memories, by how often they occur."""
        nodes = Node.objects.filter(pk__in=self.random.sample(self.nodes, 250))
        texts = " ".join(nodes.values_list("text", flat=True))
        return Counter(re.findall(r"(?<=\w )[A-ZÄÖÜ]\w{3,}", texts))

    @cached_property
    def loose(self):
        return [row["ref"] for row in self.get("queue/", limit=500).json()["results"]]

    @cached_property
    def conversations(self):
        return [each["id"] for each in self.get("conversations/", limit=200).json()["results"]]

    def some_node(self):
        return f"lzg:{self.random.choice(self.nodes)}"


def _checked(response):
    assert response.status_code < 300, (response.status_code, response.request["PATH_INFO"])
    return response
