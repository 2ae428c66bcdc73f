"""The worker's part: it works the renewals off. Each goes only once its work has been done."""

from collections import defaultdict
from functools import partial
from itertools import groupby
from operator import attrgetter

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from memory.meaning import edges, embedder, signatures, sleepers
from memory.meaning.model_check import vouched_vectors
from memory.meaning.models import Renewal
from memory.meaning.sources import HASHES, NODES, SOURCES, Wording
from memory.meaning.vectors import Vector
from memory.stores import hashes
from memory.stores.models import Edge, Node
from novaberg_admin.access.grants import Access
from novaberg_admin.database import hardly_wait, patiently
from novaberg_admin.jobs.routines import routine
from novaberg_admin.journal.models import Item

TEXTS_AT_ONCE = 8
"""The companion shares her Ollama with us."""
OLLAMA_SECONDS = 60
NODES_AT_ONCE = 10_000


def _due(kind: Renewal.Kind) -> QuerySet[Renewal]:
    due = Renewal.objects.filter(kind=kind).order_by(F("failed_at").asc(nulls_first=True), "pk")
    return due.none() if settings.READ_ONLY else due


@routine(_("Renewing embeddings"), every=5)
def renew_embeddings() -> bool:
    expired = Item.objects.filter(table=HASHES.table, row=OuterRef("row"), is_gone=True)
    Renewal.objects.filter(Exists(expired), table=HASHES.table).delete()
    due = _due(Renewal.Kind.EMBEDDING)
    if hashes.notice():
        due = due.exclude(table=HASHES.table)
    if not embedder.is_configured() or not (batch := list(due[:TEXTS_AT_ONCE])):
        return False
    # What has failed is tried last, and alone, so that one bad text holds up no other.
    batch = [each for each in batch if not each.failed_at] or batch[:1]
    try:
        _embed(batch)
    except Exception:
        due.filter(pk__in=[each.pk for each in batch]).update(failed_at=now())
        raise
    return True


def _embed(batch: list[Renewal]) -> None:
    wordings: dict[tuple[str, str], Wording] = {}
    for table, renewals in groupby(sorted(batch, key=attrgetter("table")), attrgetter("table")):
        if SOURCES[table].exists():
            found = SOURCES[table].wordings({each.row for each in renewals})
            wordings |= {(table, row): each for row, each in found.items() if each.text.strip()}
    texts = [wording.text for wording in wordings.values()]
    vectors = (
        dict(zip(wordings, vouched_vectors(texts, OLLAMA_SECONDS), strict=True)) if texts else {}
    )
    for renewal in batch:
        at = renewal.table, renewal.row
        if at in wordings:
            patiently(partial(_store, renewal, wordings[at], vectors[at]))
        else:
            renewal.delete()


@transaction.atomic
def _store(renewal: Renewal, wording: Wording, vector: Vector) -> None:
    """If the text has changed meanwhile, the renewal stays for the next round."""
    hardly_wait()
    if not SOURCES[renewal.table].store(renewal.row, wording, vector):
        return
    own = Renewal.objects.filter(pk=renewal.pk)
    signatures.sign_again(renewal.table, renewal.row)
    if renewal.table == NODES.table:
        own.update(kind=Renewal.Kind.EDGES, failed_at=None, made_of=None)
        renew_edges.wake()
    else:
        own.delete()


@routine(_("Renewing associations"), every=5)
def renew_edges() -> bool:
    sleepers.note_revived()
    due = _due(Renewal.Kind.EDGES)
    if not (first := due.first()):
        return False
    if Edge.installed() and not edges.may_write():
        return False
    batch = list(due.filter(user_id=first.user_id, character_id=first.character_id)[:NODES_AT_ONCE])
    taken = Renewal.objects.filter(pk__in=[each.pk for each in batch])
    try:
        if Edge.installed():
            _associate(first.user_id, batch)
    except Exception:
        taken.update(failed_at=now())
        raise
    taken.delete()
    return True


def _associate(user_id: str, batch: list[Renewal]) -> None:
    node_ids = [each.row for each in batch if each.table == NODES.table]
    entry_ids = [each.row for each in batch if each.table != NODES.table]
    # Nodes of the user's other pairs may point at an entry too.
    nodes = Node.objects.of_user(user_id).filter(Q(pk__in=node_ids) | Q(anchor_id__in=entry_ids))
    by_character = defaultdict(list)
    for character_id, pk in nodes.values_list("character_id", "pk"):
        by_character[character_id].append(pk)
    for character_id, ids in by_character.items():
        edges.renew(Access.of_operator(user_id, character_id), ids)


@routine(_("Keeping signatures for the nearest neighbours"), every=5)
def sign() -> None:
    signatures.catch_up()


OF_KIND = {Renewal.Kind.EMBEDDING: renew_embeddings, Renewal.Kind.EDGES: renew_edges}
