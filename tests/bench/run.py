"""One size's run."""

import re
import sys
from itertools import chain

from django.conf import settings

from memory.query.indexing import index_words
from memory.stores.sync import sync
from novaberg_admin.embedded.servers import running
from tests.bench import background, lists, pages, server, walk
from tests.bench.store import Curator, build, working_copy
from tests.bench.timing import measure

SETTLING_SECONDS = 45
"""For the renewals that the cases' bindings have left. The rest run beside the walk."""


def run(size, options):
    settings.ROOT_URLCONF = "tests.bench.baselines"
    figures = []
    with running(settings.HOME):
        build(size, options)
        for figure in (_unserved if size == "fleet" else _served)(size, options):
            print(f"{size:7}{figure.name:62} {figure.value}", file=sys.stderr)
            figures.append(figure)
    return figures


def _served(size, options):
    is_chosen = re.compile(options.only).search
    with server.ollama() as ollama:
        if is_chosen("first start"):
            yield from background.first_start(ollama)
        with working_copy():
            curator = Curator(options.seed)
            with server.Server(ollama) as serving:
                yield from server.later_start(serving, curator)
                background.catch_up_for(background.PATIENCE_SECONDS)
                if is_chosen("renewals"):
                    yield from background.renewals(curator, size)
                yield from _timed(chain(lists.cases(curator, size), pages.cases(curator)), options)
                if is_chosen("share"):
                    yield pages.share_of_the_exact_ten(curator)
                background.catch_up_for(SETTLING_SECONDS)
                if is_chosen("walk"):
                    yield from walk.figures(serving, curator, size, options)
                if is_chosen("pause"):
                    yield from server.after_a_pause(serving, curator)
                yield from serving.peaks()
                serving.stop()
            if is_chosen("indexes"):
                yield background.price_of_the_indexes(curator)


def _unserved(size, options):
    """Lists and words alone, as most of these nodes have no embedding and no turn."""
    sync()
    index_words()
    with working_copy():
        yield from _timed(lists.cases(Curator(options.seed), size), options)


def _timed(cases, options):
    return (measure(case, options) for case in cases if re.search(options.only, case.name))
