"""Narrowing the journal to a curator, a kind of change or a memory."""

from contextlib import suppress
from typing import Annotated

from django.db import connection
from django.db.models import BooleanField, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _
from rest_framework.serializers import CharField

from memory.query import lookup
from memory.stores import refs
from memory.stores.declared import SHORT_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier, union
from novaberg_admin.errors import Missing
from novaberg_admin.journal.entries import Entry, entries_of
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.web.paging import Page, Paging, page_of_rows

UNDO, REDO = "undo", "redo"


class JournalQuery(Paging):
    actor: Annotated[str, CharField(max_length=200, help_text="A curator's name.")] = ""
    kind: Annotated[
        str, CharField(max_length=200, help_text="An `action`, or `undo` or `redo`.")
    ] = ""
    memory: Annotated[
        str, CharField(max_length=200, help_text="A reference, or words from the text.")
    ] = ""

    @property
    def narrows(self) -> bool:
        return bool(self.actor or self.kind or self.memory)

    def page(self, access: Access) -> Page[Entry]:
        changes = Change.seen_by(access)
        if self.actor:
            changes = changes.filter(actor__iexact=self.actor)
        if self.kind in (UNDO, REDO):
            changes = changes.filter(reverts__isnull=False, is_undo=self.kind == UNDO)
        elif self.kind:
            changes = changes.filter(reverts=None, action__iexact=self.kind)
        if self.memory:
            changes = changes.filter(pk__in=items_of(access, self.memory).values("change"))
        page = page_of_rows(changes, self, "-id")
        return page.showing(entries_of(page.items))


def items_of(access: Access, memory: str) -> QuerySet[Item]:
    """A node's include those from its time as a short-term entry."""
    items = Item.seen_by(access)
    if not refs.is_ref(memory.lower()):
        return _holding(access, items, memory)
    with suppress(Missing):
        found = lookup.memory(access, memory)
        own = Q(table=found.store, row=found.key) | Q(table=SHORT_TERM.name, row=found.identity)
        return items.filter(own)
    return items.none()


def _holding(access: Access, items: QuerySet[Item], words: str) -> QuerySet[Item]:
    def select(carrier: Carrier, view: str) -> str:
        return f"SELECT store, key, identity, concat_ws(' ', title, text) words FROM {view}"

    if not (memories := union(access, select)):
        return items.none()
    rows = f"""SELECT names.* FROM ({memories}) memories,
        LATERAL (VALUES (store, key), ('{SHORT_TERM.name}', identity)) names
        WHERE words ILIKE ALL(%s)"""
    patterns = [f"%{connection.ops.prep_for_like_query(word)}%" for word in words.split()]
    # IS TRUE keeps the planner from joining, which would search the memories once for each item.
    holds = f'(("table", "row") IN ({rows})) IS TRUE'
    return items.filter(RawSQL(holds, [patterns], BooleanField()))


def actors(access: Access) -> list[str]:
    return list(Change.seen_by(access).order_by("actor").values_list("actor", flat=True).distinct())


def kinds(access: Access) -> list[tuple[str, str]]:
    """Those that this journal holds, each with its label."""
    actions = Change.seen_by(access).values_list("action", flat=True).distinct()
    done = [(action, _(action)) for action in sorted(actions, key=_)]
    return [*done, (UNDO, _("Undone")), (REDO, _("Redone"))]
