"""Cases as a curator sees them."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from memory.authoring.actions import inheritance
from memory.claims.marks import Piece, marked
from memory.claims.verdicts import Verdict
from memory.conversations.origins import origins
from memory.conversations.turns import Turn
from memory.query import lookup
from memory.query.memories import Memory
from memory.review.actions import majority_time, stamp
from memory.review.queues import Case
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.refs import by_store
from memory.ui.rows import Chips, Row, rows
from novaberg_admin.access.grants import Access
from novaberg_admin.markup import stripped

MOST_SHOWN = 50
"""Of a side. Nothing is retired unseen, so the rest of a larger one comes again."""
QUESTIONS = {
    Verdict.PLACE: _("They name different places. Which holds?"),
    Verdict.NUMBER: _("They differ in a number. Which holds?"),
    Verdict.NEGATION: _("One denies what the other says. Which holds?"),
}


class Shown(NamedTuple):
    row: Row
    pieces: list[Piece]
    stamp: str
    turn: Turn | None


class Outcome(NamedTuple):
    """What a fold would make of the kept memory."""

    retired: int
    chips: list[SafeString]
    weight: float | None
    becomes_long_term: bool


class Card(NamedTuple):
    case: Case
    sides: list[list[Shown]]
    outcome: Outcome | None

    @property
    def question(self) -> str:
        return str(QUESTIONS[self.case.reason])

    @property
    def spans_stores(self) -> bool:
        return len(by_store(self.refs)) > 1

    @property
    def query(self) -> str:
        """Finds the card again, even after some of its memories have left."""
        return urlencode({"refs": self.refs}, doseq=True)

    @property
    def replacing(self) -> str:
        return urlencode({"replaces": self.refs}, doseq=True)

    @property
    def refs(self) -> list[str]:
        return [shown.row.ref for side in self.sides for shown in side]


def cards(access: Access, cases: Sequence[Case]) -> list[Card]:
    refs = [ref for case in cases for side in case.sides for ref in side[:MOST_SHOWN]]
    found = {ref: memory for ref, memory in lookup.by_ref(access, refs).items() if memory.active}
    disputed = [ref for case in cases if len(case.sides) > 1 for ref in case.refs]
    turns = origins(access, [found[ref] for ref in disputed if ref in found]) if disputed else {}

    def shown(side: list[Memory], other: Memory, why: Verdict) -> list[Shown]:
        return [
            Shown(row, _pieces(memory, other, why), stamp(memory), turns.get(memory.ref))
            for memory, row in zip(side, rows(access, side, weighed=True), strict=True)
        ]

    made = []
    for case in cases:
        sides = [[found[ref] for ref in side[:MOST_SHOWN] if ref in found] for side in case.sides]
        if case.reason is Verdict.REPEAT and len(sides[0]) > 1:
            kept, *others = group = sorted(sides[0], key=_merit, reverse=True)
            made.append(
                Card(case, [shown(group, kept, case.reason)], outcome(access, kept, others))
            )
        elif case.reason is not Verdict.REPEAT and all(sides):
            both = zip(sides, reversed(sides), strict=True)
            made.append(
                Card(case, [shown(own, other[0], case.reason) for own, other in both], None)
            )
    return made


def outcome(access: Access, kept: Memory, others: Sequence[Memory]) -> Outcome:
    everyone, chips = [kept, *others], Chips(access)
    entities, themes, weight = inheritance(access, everyone)
    times = filter(None, [majority_time(everyone)])
    lasts = any(memory.carrier is LONG_TERM for memory in everyone)
    return Outcome(
        retired=len(others),
        chips=[*map(chips.entity, entities), *map(chips.time, times), *map(chips.theme, themes)],
        weight=weight if lasts else None,
        becomes_long_term=lasts and kept.carrier is SHORT_TERM,
    )


def _merit(memory: Memory) -> tuple[bool, bool, datetime | None, int]:
    """The one to offer as the survivor lasts longest, and says the most."""
    return memory.pinned, memory.carrier is LONG_TERM, memory.expires_at, len(memory.full_text)


def _pieces(memory: Memory, other: Memory, why: Verdict) -> list[Piece]:
    return list(marked(stripped(memory.full_text), stripped(other.full_text), why))
