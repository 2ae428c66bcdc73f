"""One size's run. The sizes take turns at what needs a quiet machine, and walk together."""

import re
import sys
from contextlib import ExitStack, suppress
from itertools import chain
from threading import BrokenBarrierError

from django.conf import settings

from novaberg_admin.embedded.servers import running
from tests.bench import background, lists, pages, server, walk
from tests.bench.store import Curator, build, working_copy
from tests.bench.timing import measure

SETTLING_SECONDS = 45
"""For the renewals that the cases' bindings have left. The rest run beside the walk."""


def run(size, options, turn, together):
    settings.ROOT_URLCONF = "tests.bench.baselines"
    is_chosen, figures = re.compile(options.only).search, []

    def note(found):
        for figure in found:
            print(f"{size:7}{figure.name:62} {figure.value}", file=sys.stderr)
            figures.append(figure)

    with running(settings.HOME), server.ollama() as ollama, ExitStack() as stack:
        with turn:
            build(size, options)
            if is_chosen("first start"):
                note(background.first_start(ollama))
            stack.enter_context(working_copy())
            curator = Curator(options.seed)
            serving = stack.enter_context(server.Server(ollama))
            note(server.later_start(serving, curator))
            background.catch_up_for(background.PATIENCE_SECONDS)
            if is_chosen("renewals"):
                note(background.renewals(curator, size))
            cases = chain(lists.cases(curator, size), pages.cases(curator))
            note(measure(case, options) for case in cases if is_chosen(case.name))
            if is_chosen("share"):
                note([pages.share_of_the_exact_ten(curator)])
            background.catch_up_for(SETTLING_SECONDS)
        with suppress(BrokenBarrierError):
            together.wait()
        if is_chosen("walk"):
            note(walk.figures(serving, curator, size, options))
        if is_chosen("pause"):
            note(server.after_a_pause(serving, curator))
        note(serving.peaks())
        serving.stop()
        if is_chosen("indexes"):
            with turn:
                note([background.price_of_the_indexes(curator)])
    return figures
