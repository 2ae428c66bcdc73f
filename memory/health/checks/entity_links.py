"""Entity ids on memories that lead nowhere, or are there twice."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from memory.health.checks.scanning import matching
from memory.health.findings import Check, Finding, Repair, rewrite
from memory.stores.models import Alias, Entity
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis, Carrier
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Table
from novaberg_admin.journal.values import Values
from timeline.moves import chain_ends

_MERGED = _("Bound to an entity that has been merged into another.")
_RETIRED = _("Bound to a retired entity.")
_MISSING = _("Bound to an entity that this user doesn't have.")
_FOLLOW, _REMOVE = _("Follow the merge"), _("Remove the link")
_TWICE, _KEEP_ONE = _("The same entity is bound more than once."), _("Keep one")


def living_entities(access: Access) -> dict[int, int]:
    """The active entity that each id stands for: itself, or the one that it was merged into."""
    active = Entity.objects.of_user(access.user_id).filter(active=True).values_list("pk", flat=True)
    living = {pk: pk for pk in active}
    merges = Alias.objects.of_user(access.user_id).filter(active=True, merged_from_id__isnull=False)
    merged = merges.order_by("pk").values_list("merged_from_id", "entity_id")
    ends = chain_ends({old: new for old, new in merged if old and old not in living})
    return {old: new for old, new in ends.items() if new in living} | living


def _dangling(access: Access) -> Iterator[Finding]:
    def holds_one(carrier: Carrier) -> str | None:
        # A property's entity is its object's, and is counted there.
        if carrier.model.owner and not carrier.accepts(Axis.ENTITY):
            return None
        return """entity_ids <> '{}' AND EXISTS (
            SELECT FROM unnest(entity_ids) bound WHERE bound <> ALL(%(active)s::int[]))"""

    living = living_entities(access)
    active = set(living.values())
    retired = set(
        Entity.objects.of_user(access.user_id).filter(active=False).values_list("pk", flat=True)
    )
    for carrier, number, key, ids in matching(access, "entity_ids", holds_one, active=list(active)):
        first = next((pk for pk in ids if pk is not None and pk not in active), None)
        problem = _MERGED if first in living else _RETIRED if first in retired else _MISSING
        if carrier.accepts(Axis.ENTITY):
            remedy = _FOLLOW if first in living else _REMOVE
            yield Finding(carrier, number, key, problem, remedy, certain=True, detail=first)
        else:
            yield Finding(carrier, number, key, problem, detail=first)


def _mend_dangling(draft: Draft, findings: Sequence[Finding]) -> None:
    living = living_entities(draft.access)

    def fields(table: Table) -> list[str]:
        return ["entity_ids"] if table.model.has("entity_ids") else ["entity_id", "bound_by"]

    def mended(row: Values) -> Values:
        if "entity_ids" in row:
            ids = [living[pk] for pk in row["entity_ids"] if pk in living]
            return {"entity_ids": list(dict.fromkeys(ids))}
        if entity_id := living.get(row["entity_id"]):
            return {"entity_id": entity_id}
        return {"entity_id": None, "bound_by": None}

    rewrite(draft, findings, fields, mended)


def _repeated(access: Access) -> Iterator[Finding]:
    def repeats(carrier: Carrier) -> str | None:
        if not carrier.has_entity_list:
            return None
        return """cardinality(entity_ids) > 1 AND EXISTS (SELECT FROM unnest(entity_ids) bound
            WHERE cardinality(array_positions(entity_ids, bound)) > 1)"""

    for carrier, number, key, _ids in matching(access, "entity_ids", repeats):
        yield Finding(carrier, number, key, _TWICE, _KEEP_ONE, certain=True)


def _keep_one(draft: Draft, findings: Sequence[Finding]) -> None:
    def unique(row: Values) -> Values:
        return {"entity_ids": list(dict.fromkeys(row["entity_ids"]))}

    rewrite(draft, findings, lambda table: ["entity_ids"], unique)


DANGLING = Check(
    name="dangling-entities",
    title=_("Links to entities that are gone"),
    explanation=_("Memories bound to an entity that is missing, retired or another user's."),
    find=_dangling,
    repair=Repair(gettext_noop("Repaired links to entities that are gone"), _mend_dangling),
)
REPEATED = Check(
    name="repeated-entities",
    title=_("Entities bound twice"),
    explanation=_("Memories that hold the same entity more than once."),
    find=_repeated,
    repair=Repair(gettext_noop("Removed repeated entities"), _keep_one),
)
