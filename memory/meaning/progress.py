"""Whether a memory's changes have reached the companion, and if not, why."""

from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from memory.meaning import edges, embedder, renewals, routines
from memory.meaning.models import Renewal
from memory.query.memories import Memory
from memory.stores import hashes
from novaberg_admin.access.grants import Access
from novaberg_admin.jobs.routines import failures
from novaberg_admin.journal.models import Item


class Progress(NamedTuple):
    is_pending: bool
    obstacle: str = ""
    lacking: str = ""
    """A kind of renewal, or `copies`."""


def progress(access: Access, memory: Memory) -> Progress | None:
    """None for a memory that no curator has changed."""
    items = Item.seen_by(access).filter(table=memory.store, row=memory.key)
    if items.filter(change__caught_up=False).exists():
        return Progress(True, hashes.notice(), "copies")
    if kinds := renewals.pending_kinds(access, memory):
        reason = next(filter(None, map(obstacle, sorted(kinds))), "")
        return Progress(True, reason, next(kind for kind in Renewal.Kind if kind in kinds))
    return Progress(False) if items.exists() else None


def obstacle(kind: str) -> str:
    """What keeps the worker from renewing this, or nothing."""
    if settings.READ_ONLY:
        return _("This installation is read-only.")
    if kind == Renewal.Kind.EMBEDDING and not embedder.is_configured():
        return embedder.unconfigured().message
    if kind == Renewal.Kind.EDGES and not edges.may_write():
        return _("The dashboard's database role may not write associations. Run `doctor`.")
    failure = failures().get(routines.OF_KIND[Renewal.Kind(kind)])
    return failure.reason if failure else ""
