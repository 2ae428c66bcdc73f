"""Curators who open pages and make changes, with pauses, beside a writing Novaberg."""

import html
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random
from urllib.parse import quote

import numpy as np
from django.db import connection

from tests.bench.report import Figure
from tests.bench.store import API, PAGES
from tests.bench.writer import take_a_turn

CURATORS = 12
PAUSES = 1, 60
TURN_SECONDS = 5
LIMITS = {"real": (100, 300), "decade": (250, 1000)}
"""Of the 99th percentile and the worst request, in ms."""
PLAIN_PAGES = [
    "",
    "memories/",
    "butler/",
    "review/",
    "timeline/",
    "entities/",
    "themes/",
    "health/",
]

_TAG = re.compile(r"<[^<>]*hx-get=\"([^\"]+)\"[^<>]*>")
_AT_ONCE = re.compile(r'hx-trigger="load[,"]')


def figures(server, curator, size, options):
    until = time.monotonic() + options.seconds
    steps = _steps(curator)

    def curate(number):
        random, times = Random(options.seed + number), []
        while (wakes := time.monotonic() + random.uniform(*PAUSES)) < until:
            time.sleep(wakes - time.monotonic())
            for request in random.choice(steps)(random):
                times += _with_fragments(server, curator, *request)
        return times

    def write():
        with closing(connection):
            while time.monotonic() < until:
                take_a_turn(curator)
                time.sleep(TURN_SECONDS)

    with ThreadPoolExecutor(CURATORS + 1) as pool:
        writer = pool.submit(write)
        times = [each for walk in pool.map(curate, range(CURATORS)) for each in walk]
        writer.result()
    for slow, path in sorted(times, reverse=True)[: 40 if options.profile else 5]:
        print(f"{size:7}{slow:7.0f} ms  {path}", file=sys.stderr)
    middle, high, worst = np.percentile([each for each, _path in times], [50, 99, 100]).tolist()
    yield Figure("the walk: requests", "", f"{len(times):,}")
    yield Figure.of("the walk: median", middle, "ms")
    yield Figure.of("the walk: 99th percentile", high, "ms", LIMITS[size][0])
    yield Figure.of("the walk: worst request", worst, "ms", LIMITS[size][1])


def _with_fragments(server, curator, path, data=None):
    """A request, and those that a browser makes as soon as it has the answer."""
    milliseconds, text = server.ask(curator, path, data)
    times = [(milliseconds, path)]
    for tag in _TAG.finditer(text):
        if _AT_ONCE.search(tag[0]):
            times += _with_fragments(server, curator, html.unescape(tag[1]))
    return times


def _steps(curator):
    """Each gives the requests of one thing that a curator does."""
    entities = [pk for pk, _number in curator.counts.entities.most_common(200)]
    themes = [theme for theme, _number in curator.counts.themes.most_common(200)]
    words, questions = list(curator.words), [curator.some_question() for _ in range(50)]
    loose, nodes, conversations = curator.loose, curator.nodes, curator.conversations

    def opens(pattern, values):
        return lambda random: [[PAGES + pattern.format(quote(str(random.choice(values))))]]

    def binds(random):
        entity, theme, ref, following = map(random.choice, (entities, themes, loose, loose))
        return [
            [f"{PAGES}options/?axis=theme&typed={quote(theme[:3])}"],
            [f"{API}bindings/", {"refs": [ref], "add_entities": [entity], "add_themes": [theme]}],
            [f"{PAGES}butler/cards/{following}/"],
            [f"{PAGES}counts/"],
        ]

    return [
        *(opens("{}", PLAIN_PAGES), opens("{}", PLAIN_PAGES), binds, binds),
        opens("entities/{}/", entities),
        opens("memories/?theme={}", themes),
        opens("memories/lzg:{}/", nodes),
        opens("search/?q={}", words),
        opens("recall/?q={}", questions),
        opens("conversations/{}/", conversations),
    ]
