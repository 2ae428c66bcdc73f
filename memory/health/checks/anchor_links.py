"""Memories whose time points at a timeline row that has been moved, or is gone."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from memory.health.checks.scanning import matching
from memory.health.findings import Check, Finding, Repair, rewrite
from memory.stores.declared import FACTS
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis, Carrier
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Values
from timeline.models import Entry
from timeline.moves import moves

_MOVED, _FOLLOW = _("Its timeline entry has been moved."), _("Follow the move")
_RETIRED = _("Its timeline entry has been retired.")
_ELSEWHERE = _("Its timeline entry is gone, or belongs elsewhere.")
_CLEAR = _("Clear the time")


def living_entries(access: Access) -> dict[int, int]:
    """The active row that each of the pair's rows stands for: itself, or where it was moved."""
    active = Entry.objects.of(access).filter(active=True).values_list("pk", flat=True)
    living = {pk: pk for pk in active}
    return {old: new for old, new in moves(access).items() if new in living} | living


def _stale(access: Access) -> Iterator[Finding]:
    def on_moved(carrier: Carrier) -> str | None:
        # Novaberg leaves a fact on its first row on purpose, and follows the move when it reads.
        follows = carrier.accepts(Axis.TIME) and carrier is not FACTS
        return "anchor_id = ANY(%(moved)s::int[])" if follows else None

    moved = [old for old, new in living_entries(access).items() if old != new]
    for carrier, number, key, anchor in matching(access, "anchor_id", on_moved, moved=moved):
        yield Finding(carrier, number, key, _MOVED, _FOLLOW, certain=True, detail=anchor)


def _follow(draft: Draft, findings: Sequence[Finding]) -> None:
    living = living_entries(draft.access)

    def followed(row: Values) -> Values:
        return {"anchor_id": living.get(row["anchor_id"], row["anchor_id"])}

    rewrite(draft, findings, lambda table: ["anchor_id"], followed)


def _lost(access: Access) -> Iterator[Finding]:
    def on_none(carrier: Carrier) -> str | None:
        if not carrier.accepts(Axis.TIME):
            return None
        return "anchor_id IS NOT NULL AND anchor_id <> ALL(%(living)s::int[])"

    living = list(living_entries(access))
    own = set(Entry.objects.of(access).values_list("pk", flat=True))
    # A shared note may rightly hang on an entry of another character, whose own check judges it.
    of_siblings = set(Entry.objects.of_user(access.user_id).values_list("pk", flat=True)) - own
    for carrier, number, key, anchor in matching(access, "anchor_id", on_none, living=living):
        if not (anchor in of_siblings and carrier.is_shared):
            # The id of another pair's entry is none of the reader's business.
            problem, detail = (_RETIRED, anchor) if anchor in own else (_ELSEWHERE, "")
            yield Finding(carrier, number, key, problem, _CLEAR, detail=detail)


def _clear(draft: Draft, findings: Sequence[Finding]) -> None:
    living = living_entries(draft.access)

    def cleared(row: Values) -> Values:
        return {} if row["anchor_id"] in living else {"anchor_id": None}

    rewrite(draft, findings, lambda table: ["anchor_id"], cleared)


STALE = Check(
    name="stale-anchors",
    title=_("Memories left behind by a move"),
    explanation=_("Novaberg moves an entry by copying it, and leaves its memories on the old row."),
    find=_stale,
    repair=Repair(gettext_noop("Re-pointed memories to moved entries"), _follow),
)
LOST = Check(
    name="lost-anchors",
    title=_("Memories whose time is gone"),
    explanation=_("Their timeline entry is retired, missing or another pair's."),
    find=_lost,
    repair=Repair(gettext_noop("Cleared times that were gone"), _clear),
)
