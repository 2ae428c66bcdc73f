"""Likely duplicates among a user's entities. They are only ever offered, never merged."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from django.db.models import DecimalField, Sum
from django.db.models.expressions import RawSQL

from memory.dismissals.models import Dismissal
from memory.entities.likeness import Name, Reason, alike
from memory.entities.tables import DISTINCT_ENTITIES
from memory.stores.models import Alias, Entity, EntityType
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.language.folding import match_key
from novaberg_admin.language.tokens import words


class Duplicate(NamedTuple):
    first_id: int
    """The one that is more likely to be the right one."""
    second_id: int
    reason: Reason

    @property
    def ids(self) -> tuple[int, int]:
        return self.first_id, self.second_id

    @property
    def place(self) -> tuple[int, int, int]:
        """In the list."""
        return list(Reason).index(self.reason), *self.ids


class _Known(NamedTuple):
    id: int
    name: str
    type: str


def duplicates(access: Access) -> list[Duplicate]:
    """The surest first, without the pairs that are marked as distinct."""
    # Novaberg touches an entity at each mention, so only names and types tell what has changed.
    seen = Entity.objects.of(access).filter(active=True)
    digest = RawSQL("hashtextextended(concat(name, ' ', typ), id)", [], DecimalField())
    key = ("duplicates", seen.aggregate(all=Sum(digest))["all"])
    return remember(access.user_id, key, lambda: _find(access), [Alias, Dismissal])


def _find(access: Access) -> list[Duplicate]:
    active = Entity.objects.of(access).filter(active=True).order_by("pk")
    known = {row[0]: _Known(*row) for row in active.values_list(*_Known._fields)}
    distinct = {tuple(map(int, pair)) for pair in DISTINCT_ENTITIES.subjects(access)}
    aliases = Alias.objects.of(access).filter(active=True).order_by("pk")
    found: dict[tuple[int, int], Duplicate] = {}
    for candidates in _candidates(known, list(aliases.values_list("entity_id", "name"))):
        for one, other, reason in candidates:
            pair = (min(one.id, other.id), max(one.id, other.id))
            if one != other and pair not in distinct and _may_be_one(one, other, reason):
                found.setdefault(pair, _ordered(one, other, reason))
                break
    return sorted(found.values(), key=lambda duplicate: duplicate.place)


def _candidates(
    known: dict[int, _Known], aliases: list[tuple[int, str]]
) -> Iterator[Iterator[tuple[_Known, _Known, Reason]]]:
    """Runs of pairs. One of each run is enough, so a hundred namesakes aren't 4,950 pairs."""
    named: dict[Name, list[_Known]] = defaultdict(list)
    for entity in known.values():
        named[words(entity.name)].append(entity)
    for entity_id, alias in aliases:
        for entity in named.get(words(alias), ()) if entity_id in known else ():
            if match_key(entity.name) != match_key(known[entity_id].name):
                yield iter([(known[entity_id], entity, Reason.ALIAS)])
    for group in named.values():
        for position in range(1, len(group)):
            yield _with_earlier(group, position)
    for name, other, reason in alike(named):
        yield product(named[name], named[other], [reason])


def _with_earlier(group: list[_Known], position: int) -> Iterator[tuple[_Known, _Known, Reason]]:
    later = group[position]
    key = match_key(later.name)
    yield from (
        (group[i], later, Reason.SAME) for i in range(position) if match_key(group[i].name) == key
    )
    yield from ((group[i], later, Reason.SPELLING) for i in range(position))


def _ordered(one: _Known, other: _Known, reason: Reason) -> Duplicate:
    """The user first. Then the original of an alias or a genitive, and otherwise the older."""
    has_original = reason in (Reason.ALIAS, Reason.GENITIVE)
    first, second = sorted(
        (one, other), key=lambda e: (e.type != Entity.HUMAN, 0 if has_original else e.id)
    )
    return Duplicate(first.id, second.id, reason)


def _may_be_one(one: _Known, other: _Known, reason: Reason) -> bool:
    """A person isn't a mistyped place. Namesakes block Novaberg's binding whatever they are."""
    if reason in (Reason.SAME, Reason.ALIAS, Reason.SPELLING):
        return True
    return len({EntityType.of(one.type), EntityType.of(other.type)} - {EntityType.OTHER}) <= 1
