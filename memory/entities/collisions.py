"""Single-valued facts that a merge would give the same subject. One of them may stay."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from memory.stores.models import Fact
from memory.stores.relations import is_single_valued
from novaberg_admin.access.grants import Access
from novaberg_admin.language.folding import match_key


class Collision(NamedTuple):
    character_id: str
    relation: str
    facts: list[Fact]
    """The newest first."""
    agree: bool
    """If they all say the same, there is nothing to ask."""

    def chosen(self, keep_facts: Collection[int]) -> list[int]:
        return [fact.pk for fact in self.facts if fact.pk in keep_facts]


def collisions(access: Access, ids: Collection[int]) -> list[Collision]:
    """In all of the user's pairs, so show them only under a `*` grant."""

    def statement(fact: Fact) -> object:
        return fact.object_id in ids or (fact.object_id, match_key(fact.object_value or ""))

    facts = Fact.objects.of_user(access.user_id).filter(subject_id__in=ids, active=True)
    places: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in filter(is_single_valued, facts.order_by("-written_at", "-pk")):
        places[fact.character_id, fact.relation].append(fact)
    return [
        Collision(*place, rivals, agree=len(set(map(statement, rivals))) == 1)
        for place, rivals in places.items()
        if len({fact.subject_id for fact in rivals}) > 1
    ]
