"""What takes a real server: eight curators at once, a worker's memory, a page's weight."""

import multiprocessing
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from urllib.parse import quote

import numpy as np
import orjson
from django.conf import settings
from django.db import connections
from django.db.models import F

from memory.stores.models import Node
from tests import novaberg
from tests.bench.report import Figure
from tests.bench.store import API, COPY, PAGES
from tests.processes import Instance, command

CURATORS, WORKERS = 8, 2
PAUSE_SECONDS = 0.5
"""Between a curator's requests, on average."""
WRITES_PER_SECOND = 5
PLAIN_PAGES = ["", "memories/", "butler/", "timeline/", "health/"]


class Visitor:
    def __init__(self, port, curator):
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)
        session = curator.browser.cookies[settings.SESSION_COOKIE_NAME]
        self.headers = {
            "Cookie": f"{session.key}={session.value}",
            "Authorization": f"Token {curator.token}",
            "Content-Type": "application/json",
        }

    def ask(self, path, data=None, **headers):
        method, body = ("POST", orjson.dumps(data)) if data else ("GET", None)
        self.connection.request(method, path, body, self.headers | headers)
        response = self.connection.getresponse()
        return response.status, response.read()


def figures(curator, size, options):
    stores = {"POSTGRES_URL": f"{settings.POSTGRES_URL}&dbname={COPY}"}
    stores["REDIS_URL"] = settings.REDIS_URL
    found = []
    started = time.monotonic()
    with Instance(options.port, workers=WORKERS, **stores) as server:
        Visitor(server.port, curator).ask("/healthz")
        seconds = time.monotonic() - started
        found.append(Figure("`serve`, to its first answer", "3 s", f"{seconds:.1f} s", seconds > 3))
        found.append(_page_weight(Visitor(server.port, curator)))
        if size == "decade":
            found.append(_eight_at_once(server.port, curator, options))
        started = time.monotonic()
        status, file = Visitor(server.port, curator).ask(f"{PAGES}export/?format=csv")
        assert status == 200
        seconds = time.monotonic() - started
        found.append(
            Figure("export of the pair", "", f"{len(file) / 1e6:.0f} MB in {seconds:.1f} s")
        )
        peak = _peak_megabytes(server.process.pid)
        found.append(Figure("a worker's peak memory", "200 MB", f"{peak:.0f} MB", peak > 200))
    for words in ["doctor"], ["evaluate", "--pair", "bench/nova", "--sample", "20"]:
        started = time.monotonic()
        command(*words, **stores).check_returncode()
        name = " ".join(words).replace(" --pair bench/nova", "")
        found.append(Figure(f"`{name}`", "", f"{time.monotonic() - started:.1f} s"))
    print(*(f"{figure.name:52} {figure.value}" for figure in found), sep="\n", file=sys.stderr)
    return found


def _page_weight(visitor):
    def weight(page):
        status, html = visitor.ask(PAGES + page)
        assert status == 200, page
        files = re.findall(r'(?:src|href)="(/static/[^"]+)"', html.decode())
        gzipped = {"Accept-Encoding": "gzip"}
        return sum(len(visitor.ask(path, **gzipped)[1]) for path in {PAGES + page, *files})

    heaviest = max(map(weight, PLAIN_PAGES)) / 1000
    name = "heaviest page without a chart, with its files"
    return Figure(name, "100 KB", f"{heaviest:.0f} KB", heaviest > 100)


def _eight_at_once(port, curator, options):
    entities = [pk for pk, _number in curator.counts.entities.most_common(200)]
    themes = [theme for theme, _number in curator.counts.themes.most_common(200)]
    loose = [row["ref"] for row in curator.get("queue/", limit=500).json()["results"]]
    nodes, until = curator.nodes, time.monotonic() + options.seconds

    def curate(number):
        random, visitor, answers = Random(options.seed + number), Visitor(port, curator), []
        while time.monotonic() < until:
            entity, theme, ref = map(random.choice, (entities, themes, loose))
            binding = {"refs": [ref], "add_entities": [entity], "add_themes": [theme]}
            for request in (
                [f"{PAGES}entities/{entity}/"],
                [f"{PAGES}facets/?entity={entity}"],
                [f"{PAGES}memories/?q={quote(theme)}"],
                [f"{PAGES}memories/lzg:{random.choice(nodes)}/"],
                [f"{PAGES}butler/cards/{ref}/"],
                [f"{PAGES}options/?axis=theme&typed={quote(theme[:3])}"],
                [f"{API}bindings/", binding],
                [f"{PAGES}counts/"],
            ):
                time.sleep(random.uniform(0, 2 * PAUSE_SECONDS))
                started = time.perf_counter()
                status, _body = visitor.ask(*request)
                answers.append((1000 * (time.perf_counter() - started), status, request[0]))
        return answers

    connections.close_all()
    writer = multiprocessing.get_context("fork").Process(target=_write, args=(nodes, until))
    writer.start()
    with ThreadPoolExecutor(CURATORS) as pool:
        answers = [answer for each in pool.map(curate, range(CURATORS)) for answer in each]
    writer.join()
    if options.profile:
        print(*sorted(answers, reverse=True)[: len(answers) // 20], sep="\n", file=sys.stderr)
    errors = sum(status != 200 for _ms, status, _path in answers) + bool(writer.exitcode)
    middle, p95 = np.percentile([ms for ms, _status, _path in answers], [50, 95])
    value = f"{middle:.0f} / {p95:.0f}, {errors} errors in {len(answers):,}"
    return Figure("eight curators beside a writer", "250 ms", value, bool(errors or p95 > 250))


def _write(nodes, until):
    """As Novaberg does at each turn: log it, keep it, promote it, and reinforce older nodes."""
    random, pair = np.random.default_rng(1), {"user_id": "bench", "character_id": "nova"}
    while time.monotonic() < until:
        text, embedding = f"Ein Gedanke um {time.time()}.", random.standard_normal(768).tolist()
        novaberg.turn(text, **pair)
        hashed = novaberg.short_term(text, ttl=5, synced=False, embedding=embedding, **pair)
        novaberg.node(text, source_key=hashed.key, embedding=embedding, themes=["Garten"], **pair)
        reinforced = Node.objects.filter(pk__in=random.choice(nodes, 10).tolist())
        reinforced.update(weight=F("weight") + 0.01, frequency=F("frequency") + 1)
        time.sleep(1 / WRITES_PER_SECOND)


def _peak_megabytes(server):
    """Of its largest child, from Linux's /proc."""
    lists = Path(f"/proc/{server}/task").glob("*/children")
    children = [pid for listed in lists for pid in listed.read_text().split()]
    statuses = [Path(f"/proc/{pid}/status").read_text() for pid in children]
    return max(int(re.search(r"VmHWM:\s+(\d+)", status)[1]) for status in statuses) / 1000
