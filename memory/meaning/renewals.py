"""Noting what a change leaves to be derived anew, in the change's own transaction."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from memory.meaning import corrections, embedder, routines
from memory.meaning.models import Renewal
from memory.meaning.sources import HASHES, NODES, SOURCES
from memory.query.memories import Memory
from novaberg_admin.access.grants import Access
from novaberg_admin.database import insert_rows
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import characters_seen
from novaberg_admin.journal.values import Values

SHAPES_EDGES = {
    NODES.table: {"entity_ids", "themes", "anchor_id", "weight", "active"},
    "timeline": {"start", "precision"},
}


class Due(NamedTuple):
    character_id: str
    kind: str
    table: str
    row: str


def follow(draft: Draft) -> None:
    due = []
    for item in draft.items:
        table, changed = item["table"], item["after"].keys()
        if changed & SHAPES_EDGES.get(table, set()):
            due.append(Due(item["character_id"], Renewal.Kind.EDGES, table, item["row"]))
        if table in SOURCES and _needs_embedding(draft, item):
            due.append(Due(item["character_id"], Renewal.Kind.EMBEDDING, table, item["row"]))
    note(draft.access.user_id, due)


def note(user_id: str, due: Iterable[Due]) -> None:
    rows = [{"user_id": user_id, **each._asdict()} for each in dict.fromkeys(due)]
    insert_rows(Renewal, rows)
    for kind in {row["kind"] for row in rows}:
        routines.OF_KIND[kind].wake()


def pending(access: Access) -> QuerySet[Renewal]:
    return Renewal.objects.of_user(access.user_id).filter(character_id__in=characters_seen(access))


def pending_kinds(access: Access, memory: Memory) -> set[str]:
    """What is still to be renewed of a memory, or of its twin."""
    own = Q(table=memory.store, row=memory.key) | Q(table=HASHES.table, row=memory.identity)
    if memory.store == NODES.table:
        own |= Q(table="timeline", row=str(memory.anchor_id))
    return set(pending(access).filter(own).values_list("kind", flat=True))


def _needs_embedding(draft: Draft, item: Values) -> bool:
    source = SOURCES[item["table"]]
    if item["created"] and not draft.reverts:
        # A new node comes with its vector, since Novaberg can't bear one without.
        return source is not NODES
    is_typed = not draft.reverts and (item["table"], item["row"]) not in draft.copies
    if source in (NODES, HASHES) and "text" in item["after"] and is_typed:
        _refuse_a_rewrite_without_embedder(item["before"]["text"], item["after"]["text"])
    return bool(item["after"].keys() & set(source.fields))


def _refuse_a_rewrite_without_embedder(old: str, new: str) -> None:
    if not embedder.is_configured() and not corrections.is_small(old, new):
        message = _(
            "She would still recall this by its old meaning, since OLLAMA_GPU_URL isn't set."
            " Set it, or change only a few words, or retire the memory."
        )
        raise Invalid(message, field="text")
