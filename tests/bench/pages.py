"""The cases that have a time limit, or are only measured."""

from functools import partial
from itertools import cycle

import numpy as np

from memory.meaning import imitation, signatures
from memory.meaning.nearest import closest
from memory.meaning.vectors import batches, hash_vectors, stored_vectors
from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.stores.declared import SHORT_TERM
from novaberg_admin.database import fetch
from tests.bench.report import Figure
from tests.bench.timing import Case

BEST, QUESTIONS = 10, 100
AFTER_A_CHANGE = {
    "the butler's tab counts": ("butler/counts/", 100),
    "sidebar counts": ("counts/", None),
    "facets": ("facets/", None),
    "overview": ("", None),
    "health": ("health/", None),
    "index of entities": ("entities/", None),
    "index of themes": ("themes/", None),
}


def cases(curator):
    yield from _curating(curator)
    yield from _meaning(curator)
    yield from _conversations(curator)
    yield Case("repeats, page", partial(curator.open, "review/repeats/"))
    yield Case("repeats, API", partial(curator.get, "repeats/"))


def _curating(curator):
    page, change, written = curator.open, curator.change, []
    yield Case("list: heaviest first, page", partial(page, "memories/", order="weight"))
    yield Case("list: her own impulses, page", partial(page, "memories/", origin="impulse"))
    yield Case("a memory's page", lambda: page(f"memories/{curator.some_node()}/"))
    yield Case("timeline: a month", partial(page, "timeline/month/"))
    yield Case("emotions: the long view", partial(page, "emotions/long-view/"))
    yield Case("a binding", change)
    yield Case(
        "a binding, undone",
        lambda: curator.undo(written.pop()),
        before=lambda: written.append(change()),
    )
    loose = cycle(curator.loose)
    card = "a butler card, after a change"
    yield Case(card, lambda: page(f"butler/cards/{next(loose)}/"), p95=80, before=change)
    for name, (path, p95) in AFTER_A_CHANGE.items():
        yield Case(f"{name}, after a change", partial(page, path), p95=p95, before=change)


def _meaning(curator):
    asked = {}

    def case(name, through, path, p95):
        def before():
            asked.update(q=curator.some_question())

        return Case(name, lambda: through(path, **asked), p95=p95, before=before)

    yield case("search by meaning, page", curator.open, "search/meaning/", 100)
    yield case("search by meaning, API", curator.get, "search/", 100)
    yield case("recall, page", curator.open, "recall/answer/", 150)
    yield case("recall, API", curator.get, "recall/", 150)


def _conversations(curator):
    ids = cycle(curator.conversations)
    words = cycle([curator.ranked(curator.words, 0, 200) for _ in range(15)])
    for route, through, search in (
        ("page", curator.open, "conversations/"),
        ("API", curator.get, "turns/"),
    ):
        yield Case(
            f"a conversation, {route}",
            lambda through=through: through(f"conversations/{next(ids)}/"),
            p95=50,
        )
        yield Case(f"conversations, {route}", partial(through, "conversations/"))
        yield Case(
            f"search in conversations, {route}",
            lambda through=through, search=search: through(search, q=next(words)),
        )


def share_of_the_exact_ten(curator):
    """Equally near memories count alike."""
    selection = Selection(curator.access, Filters())
    questions = np.array([imitation.embed(curator.some_question()) for _ in range(QUESTIONS)])
    exact = dict(_similarities(selection, questions))
    tenth = np.sort(list(exact.values()), axis=0)[-BEST]
    found = sum(
        exact[near.ref][number] >= tenth[number] - 1e-6
        for number, question in enumerate(questions)
        for near in closest(selection, question, BEST).matches
    )
    share = float(found / QUESTIONS / BEST)
    return Figure(
        "search by meaning: share of the exact top ten", "97%", f"{share:.1%}", share < 0.97
    )


def _similarities(selection, questions):
    listed = fetch(selection.rows("store, id, key"), selection.params)
    for carrier in signatures.stores():
        for batch in batches([row[1:] for row in listed if row[0] == carrier.name]):
            ids, keys = map(list, zip(*batch, strict=True))
            if carrier is SHORT_TERM:
                vectors = np.array(hash_vectors(keys))
            else:
                vectors = stored_vectors(carrier.model.objects.all(), ids)
            refs = (f"{carrier.name}:{pk}" for pk in ids)
            yield from zip(refs, vectors @ questions.T, strict=True)
