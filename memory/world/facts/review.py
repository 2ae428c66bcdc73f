"""A pair's facts with what speaks against them, and the curator's word that one may stay."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet, TextChoices
from django.utils.timezone import localtime
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from memory.stores.declared import FACTS
from memory.stores.models import Entity, Fact
from memory.stores.refs import missing
from memory.world.facts.filters import CONSISTENCY, Flag, flags
from memory.world.models import KeptFact
from memory.world.tables import KEPT_FACTS
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.language.folding import match_key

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

    def as_json(self) -> dict[str, Any]:
        fact = self.fact
        return {
            "id": fact.pk,
            "ref": f"{FACTS.name}:{fact.pk}",
            "text": fact.text,
            "subject": fact.subject_id,
            "relation": fact.relation,
            "object": fact.object_id,
            "value": fact.object_value,
            "active": fact.active,
            "kept": self.kept,
            "flags": [{"filter": flag.filter, "reason": flag.reason} for flag in self.flags],
            "written_at": localtime(fact.written_at),
        }


def fact_ids(access: Access, view: str) -> list[int]:
    """The newest first."""
    facts = Fact.objects.of(access).filter(active=view != View.RETIRED).order_by("-pk")
    if view != View.FLAGGED:
        return list(facts.values_list("pk", flat=True))
    return remember(
        access.user_id,
        ("flagged facts", access.key),
        lambda: [review.fact.pk for review in _reviews(access, facts) if review.is_open],
    )


def open_count(access: Access) -> int:
    return len(fact_ids(access, View.FLAGGED))


def reviewed(access: Access, ids: Collection[int]) -> list[Reviewed]:
    return _reviews(access, Fact.objects.of(access).filter(pk__in=ids).order_by("-pk"))


def one_fact(access: Access, fact_id: int) -> Reviewed:
    if not (found := reviewed(access, [fact_id])):
        raise missing(FACTS, fact_id)
    return found[0]


@action(gettext_noop("Kept a fact"))
def keep_fact(draft: Draft, fact_id: int) -> None:
    if not one_fact(draft.access, fact_id).kept:
        draft.insert(KEPT_FACTS, [KeptFact(fact_id=fact_id)])


def statement(subject_id: int, relation: str, object_id: int | None, value: str | None) -> object:
    """Equal for facts that say the same."""
    return subject_id, relation, object_id, match_key(value or "")


def _reviews(access: Access, rows: QuerySet[Fact]) -> list[Reviewed]:
    if not (facts := list(rows)):
        return []
    subjects = {fact.subject_id for fact in facts}
    parties = subjects | {fact.object_id for fact in facts if fact.object_id}
    entities = Entity.objects.of(access).only("name", "type", "active").in_bulk(parties)
    marks = KeptFact.objects.of(access).filter(active=True, fact_id__in=[f.pk for f in facts])
    kept = set(marks.values_list("fact_id", flat=True))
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
