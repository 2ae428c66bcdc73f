"""Leave loose, later, reopen and reject."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from memory.butler.models import LEFT, Decision
from memory.query import lookup
from memory.query.memories import Memory
from memory.stores import refs as references
from memory.stores.declared import SHORT_TERM
from memory.stores.models import Node
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis
from novaberg_admin.database import fetch
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Caption, Table, register
from novaberg_admin.journal.values import Key, Values, added

LATER = timedelta(days=7)


@dataclass(frozen=True, eq=False, kw_only=True)
class DecisionTable(Table):
    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        """A decision goes by the text of its memory."""
        decided = dict(
            Decision.objects.of(access).filter(pk__in=keys).values_list("identity", "pk")
        )
        nodes = Node.objects.of(access).filter(source_key__in=decided)
        refs = [f"lzg:{pk}" for pk in nodes.values_list("pk", flat=True)]
        entries = SHORT_TERM.rows(access).filter(key__in=decided)
        refs += [f"kzg:{number}" for number in entries.values_list("id", flat=True)]
        refs += [identity for identity in decided if references.is_ref(identity)]
        return {
            decided[memory.identity]: Caption(memory.full_text, access.url("memory", memory.ref))
            for memory in lookup.memories(access, refs)
            if memory.identity in decided
        }


DECISIONS = register(DecisionTable(name="decision", label=_("Butler"), model=Decision))


@action(gettext_noop("Left loose"))
def leave(draft: Draft, refs: Collection[str], axes: Collection[Axis] = tuple(Axis)) -> None:
    """These memories need no magnet on these axes."""
    _set(draft, refs, {LEFT[axis]: True for axis in axes})


@action(gettext_noop("Put off for a week"))
def later(draft: Draft, refs: Collection[str], axes: Collection[Axis] = ()) -> None:
    """A memory is put off as a whole, whichever axes it was asked about."""
    _set(draft, refs, {"later_until": now() + LATER})


@action(gettext_noop("Put back into the queue"))
def reopen(draft: Draft, refs: Collection[str], axes: Collection[Axis] = tuple(Axis)) -> None:
    _set(draft, refs, {LEFT[axis]: False for axis in axes} | {"later_until": None})


DECIDE = {"leave": leave, "later": later, "reopen": reopen}


@action(gettext_noop("Rejected a suggestion"))
def reject(draft: Draft, ref: str, keys: Sequence[str]) -> None:
    def revise(key: Key, current: Values) -> Values:
        return {"rejected": current["rejected"] + added(current["rejected"], list(keys))}

    if keys:
        edit(draft, _existing(draft.access, [ref]), ["rejected"], revise)


def edit(
    draft: Draft,
    memories: Sequence[Memory],
    fields: Collection[str],
    revise: Callable[[Key, Values], Values],
) -> None:
    """A blank decision says nothing, so making one needs no entry in the journal."""
    identities = [memory.identity for memory in memories]
    fetch(
        f"""INSERT INTO {Decision._meta.db_table} (user_id, character_id, identity)
        SELECT %s, %s, unnest(%s::text[]) ON CONFLICT DO NOTHING""",
        [draft.access.user_id, draft.access.character_id, identities],
    )
    rows = Decision.objects.of(draft.access).filter(identity__in=identities)
    draft.edit(DECISIONS, list(rows.values_list("pk", flat=True)), fields, revise)


def _set(draft: Draft, refs: Collection[str], values: Values) -> None:
    edit(draft, _existing(draft.access, refs), list(values), lambda key, current: values)


def _existing(access: Access, refs: Collection[str]) -> list[Memory]:
    """All of the memories, or a refusal that names one that isn't there."""
    found = lookup.by_ref(access, refs)
    for ref in refs:
        if ref not in found:
            raise references.missing(*references.parse(ref))
    return list(found.values())
