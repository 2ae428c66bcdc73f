"""A pair's facts with what speaks against them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from memory.dismissals.models import Dismissal
from memory.stores.declared import FACTS
from memory.stores.models import Entity, Fact
from memory.stores.refs import missing
from memory.world.facts.filters import CONSISTENCY, Flag, flags
from memory.world.tables import KEPT_FACTS
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.language.folding import match_key
from novaberg_admin.web.paging import Page, Paging, page_of_rows

BY_CURATOR = "mensch"


class View(TextChoices):
    FLAGGED = "flagged", _("To review")
    ACTIVE = "active", _("All")
    RETIRED = "retired", _("Retired")


@dataclass(frozen=True)
class Reviewed:
    fact: Fact
    subject: Entity | None
    object: Entity | None
    flags: list[Flag]
    kept: bool

    @property
    def is_open(self) -> bool:
        return self.fact.active and bool(self.flags) and not self.kept

    @property
    def ref(self) -> str:
        return FACTS.ref(self.fact.pk)


def page_of_facts(access: Access, view: str, paging: Paging) -> Page[Reviewed]:
    """The newest first."""
    facts = Fact.objects.of(access).filter(active=view != View.RETIRED)
    if view == View.FLAGGED:
        facts = facts.filter(pk__in=_flagged_ids(access))
    page = page_of_rows(facts, paging, "-pk")
    return page.showing(_reviews(access, page.items))


def open_count(access: Access) -> int:
    return len(_flagged_ids(access))


def one_fact(access: Access, fact_id: int) -> Reviewed:
    if not (found := _reviews(access, Fact.objects.of(access).filter(pk=fact_id))):
        raise missing(FACTS, fact_id)
    return found[0]


def statement(subject_id: int, relation: str, object_id: int | None, value: str | None) -> object:
    """Equal for facts that say the same."""
    return subject_id, relation, object_id, match_key(value or "")


def _flagged_ids(access: Access) -> list[int]:
    def find() -> list[int]:
        reviews = _reviews(access, Fact.objects.of(access).filter(active=True))
        return [review.fact.pk for review in reviews if review.is_open]

    return remember(access.user_id, ("flagged facts", access.key), find, [Fact, Entity, Dismissal])


def _reviews(access: Access, rows: Iterable[Fact]) -> list[Reviewed]:
    if not (facts := list(rows)):
        return []
    subjects = {fact.subject_id for fact in facts}
    parties = subjects | {fact.object_id for fact in facts if fact.object_id}
    entities: dict[Any, Entity] = Entity.objects.bound(access, parties, "name", "type", "active")
    kept = {int(pk) for (pk,) in KEPT_FACTS.subjects(access)}
    peers = Fact.objects.of(access).filter(active=True, subject_id__in=subjects).order_by("-pk")
    said = peers.values_list("pk", "subject_id", "relation", "object_id", "object_value")
    oldest = {statement(*parts): pk for pk, *parts in said}

    def review(fact: Fact) -> Reviewed:
        subject, other = entities.get(fact.subject_id), entities.get(fact.object_id)
        found = flags(subject, fact.relation, other or fact.object_value or "") if subject else []
        same = statement(fact.subject_id, fact.relation, fact.object_id, fact.object_value)
        found += _inconsistencies(fact, entities, repeats=oldest.get(same, fact.pk) != fact.pk)
        return Reviewed(fact, subject, other, found, fact.pk in kept)

    return list(map(review, facts))


def _inconsistencies(fact: Fact, entities: dict[Any, Entity], repeats: bool) -> Iterator[Flag]:
    """A merge can leave the first two behind."""
    if fact.subject_id == fact.object_id:
        yield Flag(CONSISTENCY, _("Its subject is also its object."))
    if repeats:
        yield Flag(CONSISTENCY, _("Another fact says the same."))
    parties = [entities.get(pk) for pk in (fact.subject_id, fact.object_id) if pk is not None]
    if not all(party and party.active for party in parties):
        yield Flag(CONSISTENCY, _("A party to it is retired or unknown."))
