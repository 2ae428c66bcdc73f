"""A pair's groups by their words, so that a memory is compared with only a few of them."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from memory.claims.statements import SHORT, Statement
from memory.claims.verdicts import Dispute, Verdict, dispute, may_share_a_group, verdict

CANDIDATES = 6
MOST_POSTINGS = 8000
"""Words are looked up from the rarest on, until they have led to this many groups."""
COMPARED_MEMBERS = 2
MOST_CLASHES = 3
MOST_RIVALS = 200
"""Of the groups that say where one subject is, the latest are compared."""


class Member(NamedTuple):
    id: int
    """Of its reading."""
    statement: Statement


@dataclass(slots=True, eq=False)
class Group:
    id: int
    place: int
    members: list[Member] = field(default_factory=list)


class Findings(NamedTuple):
    home: Group | None
    clashes: dict[Group, Verdict]
    """In a number or a negation."""


Cosines = Callable[[Sequence[int]], Sequence[float]]
"""Of the new memory with each of these members."""


class Catalogue:
    def __init__(self) -> None:
        self.group_of: dict[int, Group] = {}
        """By member."""
        self._by_id: dict[int, Group] = {}
        self._groups: list[Group] = []
        self._sizes = array("i")
        self._postings: dict[int, array[int]] = defaultdict(partial(array, "i"))

    def add(self, member: Member, group_id: int) -> None:
        if not (group := self._by_id.get(group_id)):
            group = self._by_id[group_id] = Group(group_id, len(self._groups))
            self._groups.append(group)
            self._sizes.append(len(member.statement.stems))
        posted = {cue for each in group.members[:CANDIDATES] for cue in _cues(each.statement)}
        if len(group.members) < CANDIDATES:
            for cue in _cues(member.statement) - posted:
                self._postings[cue].append(group.place)
        group.members.append(member)
        self.group_of[member.id] = group

    def remove(self, ids: Collection[int]) -> None:
        for group in {self.group_of.pop(each) for each in ids}:
            group.members = [each for each in group.members if each.id in self.group_of]
            if not group.members:
                del self._by_id[group.id]
                self._sizes[group.place] = 2**30  # So it ranks last.

    def examine(self, new: Statement, cosines: Cosines) -> Findings:
        """It joins a group only if it differs from no member, so groups don't chain."""
        home = None
        clashes: dict[Group, Verdict] = {}
        for group, found in self._verdicts(new, cosines):
            if found is not Verdict.REPEAT:
                if found is not Verdict.PLACE and len(clashes) < MOST_CLASHES:
                    clashes[group] = found
            elif not home:
                statements = {each.statement for each in group.members} - {new}
                if all(may_share_a_group(new, each) for each in statements):
                    home = group
        return Findings(home, {group: why for group, why in clashes.items() if group is not home})

    def disputes(self, new: Statement) -> dict[Group, Dispute]:
        """Every group that names another place, so that one answer can settle them all."""
        places = {at for cue in _claims(new) for at in self._postings.get(cue, [])[-MOST_RIVALS:]}
        found = {
            self._groups[at]: matter
            for at in sorted(places)
            for member in self._groups[at].members[:COMPARED_MEMBERS]
            if (matter := dispute(new, member.statement))
        }
        latest = list(dict.fromkeys(reversed(found.values())))[:MOST_CLASHES]
        return {group: matter for group, matter in found.items() if matter in latest}

    def _verdicts(self, new: Statement, cosines: Cosines) -> Iterator[tuple[Group, Verdict]]:
        """Vectors are costly to read, so they are asked for only where they can decide."""
        undecided = []
        for group in self._candidates(new):
            for member in group.members[:COMPARED_MEMBERS]:
                if not verdict(new, member.statement, cosine=1):
                    continue
                if found := verdict(new, member.statement):
                    yield group, found
                    break
                undecided.append((group, member))
        measured = cosines([member.id for _group, member in undecided]) if undecided else []
        for (group, member), cosine in zip(undecided, measured, strict=True):
            if found := verdict(new, member.statement, cosine):
                yield group, found

    def _candidates(self, new: Statement) -> list[Group]:
        claims = _claims(new) | _topic(new)
        placed = [place for cue in claims for place in self._postings.get(cue, [])[-CANDIDATES:]]
        known = filter(None, map(self._postings.get, _cues(new) - claims))
        places = array("i")
        for rank, posting in enumerate(sorted(known, key=len)):
            if rank > 1 and len(places) + len(posting) > MOST_POSTINGS:
                break
            places += posting
        found, hits = np.unique(np.array(places), return_counts=True)
        scores = hits / (np.frombuffer(self._sizes, np.intc)[found] + len(new.stems))
        if len(found) > CANDIDATES:
            best = np.argpartition(-scores, CANDIDATES)[:CANDIDATES]
            found, scores = found[best], scores[best]
        ranked = found[np.argsort(-scores, kind="stable")].tolist()
        return [self._groups[place] for place in dict.fromkeys(ranked + placed)]


def _cues(of: Statement) -> set[int]:
    """Numbers, so that no word outlasts its memory here."""
    return {*map(hash, of.stems + of.numbers + of.times), *_claims(of), *_topic(of)}


def _claims(of: Statement) -> set[int]:
    """Two texts on where Anna lives may share no other word."""
    return {hash((each.kind, each.subject)) for each in of.whereabouts}


def _topic(of: Statement) -> set[int]:
    """Nor need two on Bruno's age share more than their first sentence."""
    is_brief = of.lead or (len(of.stems) <= SHORT and not of.is_episode)
    return {hash(of.topic)} if is_brief else set()
