"""Every URL there is, filled in with rows that exist, so that new pages are tested unasked."""

import re
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice, product
from urllib.parse import quote

from django.urls import URLResolver, get_resolver
from django.utils.timezone import now

from memory.binding.actions import Binding, bind
from memory.health.checks import CHECKS
from memory.meaning.embedder import embed
from memory.stores import models
from novaberg_admin.access.grants import Access
from novaberg_admin.web.converters import NameConverter
from tests import novaberg

ARGUMENT = re.compile(r"<(?:(\w+):)?(\w+)>")
QUERIES = {
    "options/": ["axis=entity", "axis=theme", "axis=time", "axis=time&typed=heute"],
    "hits/": ["q=e"],
    **{key: ["q=Anna"] for key in ["search/", "search/meaning/", "recall/", "recall/answer/"]},
}


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


@dataclass
class World:
    """Values for the arguments of URLs."""

    user_id: str
    character_id: str
    refs: list
    ids: list

    def urls(self, pair=None, per_route=None):
        """Below this pair, or below another with the same arguments."""
        for route in routes():
            if "<name:user_id>" in route:
                filled = self.filled(route, pair or (self.user_id, self.character_id))
                yield from islice(filled, per_route)

    def filled(self, route, pair=("a", "b")):
        named = {
            "user_id": [quote(NameConverter().to_url(pair[0]), safe="")],
            "character_id": [quote(NameConverter().to_url(pair[1]), safe="")],
            "ref": self.refs,
            "check": list(CHECKS),
        }
        choices = [
            named.get(name, self.ids if kind == "int" else ["1"])
            for kind, name in ARGUMENT.findall(route)
        ]
        queries = next((q for end, q in QUERIES.items() if route.endswith(end)), [""])
        for *values, query in product(*choices, queries):
            yield "/" + ARGUMENT.sub("{}", route).format(*values) + f"?{query}" * bool(query)


def populate(text, name="Anna", user_id="meister", character_id="nova", shared=False):
    """A row in every store of a pair, each with `text` wherever a person's text can be."""
    pair = {"user_id": user_id, "character_id": character_id}
    short, due = text[:200], now() - timedelta(days=1)
    who = novaberg.entity(name[:255], user_id=user_id, summary=name)
    entry = novaberg.entry(
        short, details=text, entity_ids=[who.pk], themes=[short], follow_up_at=due, **pair
    )
    magnets = {"entity_ids": [who.pk], "anchor_id": entry.pk}
    dated = f"{name[:255]} heute {text}"
    # With any other vector, calls that need an embedding would stop at the check of the model.
    own, other = (vector.tolist() for vector in embed([text, dated], seconds=1))
    near = {"embedding": own, "emotion": short}
    node = novaberg.node(text, themes=[short], **magnets, **near, **pair)
    loose = novaberg.node(dated, embedding=other, emotion=short, **pair)
    hashed = novaberg.short_term(text, themen=short, turn_id="t1", **near, **pair)
    thing = novaberg.thing(short, entity_id=who.pk, **pair)
    emotion = {"emotion": short, "arousal": 0.5, "language_style": short}
    novaberg.turn("t1", text, text, {"user_emotion": emotion, "nova_emotion": emotion}, **pair)
    for row in node, loose:
        novaberg.insert(
            models.TurnLink, turn_id="t1", short_term_key=row.source_key, node_id=row.pk
        )
    rows = {
        "lzg": node,
        "timeline": entry,
        "fact": novaberg.fact(who, value=text, anchor_id=entry.pk, follow_up_at=due, **pair),
        "object": thing,
        "property": novaberg.prop(thing, short, text, anchor_id=entry.pk),
        "knowledge": novaberg.knowledge(short, summary=text, **magnets, **pair),
        "file": novaberg.file(short, pair, summary=text, **magnets),
    }
    if shared:
        rows["note"] = novaberg.note(text, name=short, user_id=user_id, follow_up_at=due, **magnets)
    refs = [hashed.ref, f"lzg:{loose.pk}", *(f"{store}:{row.pk}" for store, row in rows.items())]
    theme = short.replace(",", "")[:190] + " 2"
    done = bind(
        Access.of_operator(user_id, character_id), [f"lzg:{node.pk}"], Binding(add_themes=[theme])
    )
    return World(user_id, character_id, refs, list({who.pk, entry.pk, thing.pk, done.change_id}))
