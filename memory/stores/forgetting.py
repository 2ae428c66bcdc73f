"""Expiry is forgetting: the journal drops an entry's words once Redis has."""

from django.db.models import Exists, F, Func, JSONField, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _

from memory.stores import hashes
from memory.stores.declared import SHORT_TERM
from memory.stores.models import Node, ShortTermEntry
from novaberg_admin.jobs.routines import routine
from novaberg_admin.journal.models import Item, PendingWrite

WORDS = ["text", "themes", "broken_anchor"]


@routine(_("Forgetting expired entries"), every=2)
def forget_expired() -> None:
    """An entry that became a node hasn't expired, and undo must still reach that node."""
    if hashes.notice():
        return
    items = Item.objects.filter(table=SHORT_TERM.name, is_gone=False)
    # Redis has the last word, as the projection may be empty or behind.
    unlisted = items.exclude(Exists(ShortTermEntry.objects.filter(key=OuterRef("row"))))
    keys = set(unlisted.values_list("row", flat=True))
    if gone := keys - hashes.read(keys).keys():
        _forget(items.filter(row__in=gone))
    for pending in PendingWrite.objects.filter(table=SHORT_TERM.name):
        alive = hashes.read(pending.edits)
        if len(alive) < len(pending.edits):
            PendingWrite.objects.filter(pk=pending.pk).update(
                edits={key: edit for key, edit in pending.edits.items() if key in alive},
                raw={key: raw for key, raw in pending.raw.items() if key in alive},
            )


def _forget(items: QuerySet[Item]) -> None:
    expired = items.exclude(Exists(Node.objects.filter(source_key=OuterRef("row"))))
    expired.update(before=_without_words("before"), after=_without_words("after"), raw=None)
    items.update(is_gone=True)


def _without_words(column: str) -> Func:
    template = f"%(expressions)s - '{{{','.join(WORDS)}}}'::text[]"
    return Func(F(column), template=template, output_field=JSONField())
