"""Promotion reads an entry, waits for its embedding, and only then makes the node.

A correction or retirement in between would be lost, so the worker carries it on to the node.
"""

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet, Subquery, TextField
from django.db.models.functions import Cast, JSONObject
from django.utils.translation import gettext_lazy as _

from memory.stores.copies import UPDATED
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Node
from novaberg_admin.jobs.routines import routine
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import Item


@routine(_("Carrying changes on to promoted memories"), every=10)
def carry_on() -> None:
    if not settings.READ_ONLY and Node.installed():
        for field in "text", "active":
            for item in _missed(field).select_related("change"):
                _carry_on(item.change.as_its_curator(), item.pk, field)


@action(UPDATED)
def _carry_on(draft: Draft, item_id: int, field: str) -> None:
    for pk, key, after in _missed(field).filter(pk=item_id).values_list("node", "row", "after"):
        draft.copies[LONG_TERM.name, str(pk)] = SHORT_TERM.name, key
        draft.update(LONG_TERM, {pk: {field: after[field]}}, across_pairs=True)


def _missed(field: str) -> QuerySet[Item]:
    """Each entry's last edit of the field, if a node came after it and shows the value before."""
    edits = Item.objects.filter(after__has_key=field)
    later = edits.filter(table=SHORT_TERM.name, row=OuterRef("row"), pk__gt=OuterRef("pk"))
    own = edits.filter(table=LONG_TERM.name, row=Cast(OuterRef("pk"), TextField()))
    nodes = Node.objects.alias(shown=JSONObject(**{field: field})).filter(
        ~Exists(own),
        source_key=OuterRef("row"),
        user_id=OuterRef("change__user_id"),
        character_id=OuterRef("character_id"),
        promoted_at__gte=OuterRef("change__at"),
        shown__contained_by=OuterRef("before"),
    )
    of_entries = edits.filter(table=SHORT_TERM.name).annotate(node=Subquery(nodes.values("pk")))
    return of_entries.filter(~Exists(later), node__isnull=False)
