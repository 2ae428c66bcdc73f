"""The two queues: what the worker has found, as far as it still holds and is still open."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import chain, product
from typing import NamedTuple

from django.db.models import QuerySet

from memory.claims.verdicts import Verdict
from memory.dismissals.kinds import Subject
from memory.dismissals.models import Dismissal
from memory.query.memories import Memory
from memory.review.models import Clash, Reading
from memory.review.sources import IS_ITS_READING, OF_PAIR, READINGS, STORES, pair_of, recallable
from memory.review.tables import BOTH_KEPT, NOT_THE_SAME
from novaberg_admin import cache
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import Counted
from novaberg_admin.database import fetch, literal_sql
from novaberg_admin.web.paging import Page, Paging, page_of_list

REPEATS, CONTRADICTIONS = "repeats", "contradictions"
URGENCY = {Verdict.PLACE: 2, Verdict.NEGATION: 1, Verdict.NUMBER: 0}
FEW_UNREAD = 20
"""Up to this many memories that the worker has yet to compare don't make a count provisional."""
Side = dict[str, str]
"""Memories that say the same: their references by identity, the newest first."""
Camps = tuple[set[int], set[int]]
"""The groups on either side of a contradiction."""


class Case(NamedTuple):
    """A group of repeats has one side, and a contradiction has two, the older first."""

    reason: Verdict
    groups: tuple[int, ...]
    sides: tuple[tuple[str, ...], ...]
    """References."""

    @property
    def queue(self) -> str:
        return REPEATS if self.reason is Verdict.REPEAT else CONTRADICTIONS

    @property
    def refs(self) -> tuple[str, ...]:
        """Of a contradiction, only the newest of each side."""
        return self.sides[0] if self.queue == REPEATS else tuple(side[0] for side in self.sides)

    @property
    def rank(self) -> list[int | str]:
        """Large groups come first, and places before negations and numbers."""
        urgency = len(self.refs) if self.queue == REPEATS else URGENCY[self.reason]
        return [-urgency, -max(self.groups), -min(self.groups), " ".join(self.refs[:2])]


Queues = dict[str, list[Case]]


def counts(access: Access) -> Counted[dict[str, int]]:
    cases, renewing = cache.latest(access.user_id, *_counting(access))
    return Counted({queue: len(cases[queue]) for queue in cases}, renewing or is_behind(access))


def open_count(access: Access) -> Counted[int]:
    cases, renewing = cache.at_hand(access.user_id, *_counting(access))
    return Counted(sum(map(len, cases.values())) if cases else 0, renewing or is_behind(access))


def is_behind(access: Access) -> bool:
    """Whether the worker has much left to compare, as in its first pass."""

    def unread() -> int:
        [(total,)] = fetch(f"SELECT count(*) FROM {recallable(access)}", {})
        return int(total) - Reading.objects.of(access).count()

    reads: cache.Tables = [*(carrier.model for carrier in STORES), Reading]
    left, _renewing = cache.at_hand(access.user_id, ("unread", access.character_id), unread, reads)
    return left is None or left > FEW_UNREAD


def page(access: Access, queue: str, paging: Paging) -> Page[Case]:
    """In a large store the order may be a moment old, but never the cases themselves."""
    cases, renewing = cache.latest(access.user_id, *_counting(access), strict=True)
    ranked = cases[queue] if paging.cursor else cases[queue][: paging.limit + 1]
    found = page_of_list(ranked, paging, lambda case: case.rank)
    if not renewing:
        return found
    listed = {case.groups for case in found.items}
    fresh = of_groups(access, set(chain(*listed)))
    return found.showing(sorted((c for c in fresh if c.groups in listed), key=lambda c: c.rank))


def of_memories(access: Access, memories: Sequence[Memory]) -> list[Case]:
    """The open cases among their groups."""
    readings = Reading.objects.of(access).filter(identity__in=[m.identity for m in memories])
    return of_groups(access, set(readings.values_list("group_id", flat=True)))


def of_groups(access: Access, groups: Collection[int] | None = None) -> list[Case]:
    """The open cases among these groups, or among all."""
    clashes = Clash.objects.of(access)
    if groups is not None:
        clashes = clashes.filter(first_group__in=groups, second_group__in=groups)
    apart, kept = _Together(NOT_THE_SAME.subjects(access)), _Together(BOTH_KEPT.subjects(access))
    rows = _members(access, groups, literal_sql(clashes.values("first_group", "second_group")))
    members: dict[int, Side] = defaultdict(dict)
    for group, identity, ref in rows:
        members[group][identity] = ref
    sides = {group: _parted(side, apart) for group, side in members.items()}
    cases = [
        Case(Verdict.REPEAT, (group,), (tuple(side.values()),))
        for group, parts in sides.items()
        for side in parts
        if len(side) > 1
    ]
    age = {identity: at for at, (_group, identity, _ref) in enumerate(rows)}
    for reason, camps in _camps(clashes):
        both = tuple(sorted(chain(*camps)))
        parts = [[part for group in camp for part in sides.get(group, ())] for camp in camps]
        if reason is Verdict.PLACE and all(parts):
            parts = [[_united(camp, age)] for camp in parts]
        for two in product(*parts):
            if not kept.has(*two):
                older, newer = sorted(two, key=lambda side: age[next(iter(side))], reverse=True)
                cases.append(Case(reason, both, (tuple(older.values()), tuple(newer.values()))))
    return cases


def _camps(clashes: QuerySet[Clash]) -> list[tuple[Verdict, Camps]]:
    """All groups that have Anna in Leipzig stand against all that have her in Freiburg."""
    found: dict[object, tuple[Verdict, Camps]] = {}
    rows = clashes.values_list("first_group", "second_group", "reason", "matter")
    for first, second, reason, matter in rows:
        _reason, camps = found.setdefault(
            matter or (first, second), (Verdict(reason), (set(), set()))
        )
        camps[0].add(first)
        camps[1].add(second)
    return list(found.values())


def _united(parts: Iterable[Side], age: dict[str, int]) -> Side:
    everyone = ChainMap(*parts)
    return {identity: everyone[identity] for identity in sorted(everyone, key=age.__getitem__)}


def _counting(access: Access) -> tuple[Hashable, Callable[[], Queues], cache.Tables]:
    def by_queue() -> Queues:
        cases = sorted(of_groups(access), key=lambda case: case.rank)
        return {name: [c for c in cases if c.queue == name] for name in (REPEATS, CONTRADICTIONS)}

    reads: cache.Tables = [*(carrier.model for carrier in STORES), Reading, Clash, Dismissal]
    return ("review", access.character_id), by_queue, reads


def _members(
    access: Access, groups: Collection[int] | None, clashes: str | None
) -> list[tuple[int, str, str]]:
    """Group, identity and reference of each, the newest first."""
    wanted = "group_id = ANY(%(groups)s::bigint[])"
    if groups is None:
        wanted = f"""group_id IN (
            SELECT group_id FROM {READINGS} GROUP BY 1 HAVING count(*) > 1
            UNION SELECT unnest(ARRAY[first_group, second_group]) FROM ({clashes}) clashes
        )"""
    # The planner expects one row of this join, so it must be left nothing to loop over.
    return fetch(
        f"""SELECT group_id, m.identity, m.store || ':' || m.id FROM {recallable(access)}
        JOIN {READINGS} r ON {IS_ITS_READING} WHERE m.identity = ANY(ARRAY(
            SELECT identity FROM {READINGS} r WHERE {OF_PAIR} AND {wanted}
        ))
        ORDER BY written_at DESC, m.id DESC""",
        pair_of(access) | {"groups": list(groups or ())},
    )


class _Together:
    """Which memories a curator has dismissed in one breath."""

    def __init__(self, subjects: Iterable[Subject]) -> None:
        self._subjects: dict[str, set[int]] = defaultdict(set)
        for number, subject in enumerate(subjects):
            for identity in subject:
                self._subjects[identity].add(number)

    def has(self, ours: Iterable[str], theirs: Iterable[str]) -> bool:
        return bool(own := self._of(ours)) and not own.isdisjoint(self._of(theirs))

    def _of(self, identities: Iterable[str]) -> set[int]:
        return {number for each in identities for number in self._subjects.get(each, ())}


def _parted(group: Side, apart: _Together) -> Sequence[Side]:
    """No part holds two that were said to be not the same."""
    parts: list[Side] = []
    for identity, ref in group.items():
        if part := next((each for each in parts if not apart.has([identity], each)), None):
            part[identity] = ref
        else:
            parts.append({identity: ref})
    return parts
