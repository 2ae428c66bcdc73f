"""Noting what a change leaves to be derived anew, in the change's own transaction."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q, QuerySet

from memory.meaning import backlog, embedder, routines
from memory.meaning.models import Renewal
from memory.meaning.sources import HASHES, NODES, SOURCES
from memory.query.memories import Memory
from novaberg_admin.access.grants import Access
from novaberg_admin.database import insert_rows
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import characters_seen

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
    due, bare = [], backlog.without_vector(draft, active=True)
    for item in draft.items:
        table, row, changed = item["table"], item["row"], item["after"].keys()
        if changed & SHAPES_EDGES.get(table, set()):
            due.append(Due(item["character_id"], Renewal.Kind.EDGES, table, row))
        if table in SOURCES and (changed & SOURCES[table].fields or row in bare.get(table, ())):
            due.append(Due(item["character_id"], Renewal.Kind.EMBEDDING, table, row))
    note(draft.access.user_id, due)
    if not embedder.is_configured():
        backlog.review(draft)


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
