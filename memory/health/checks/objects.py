"""Objects that a curator unbound. Novaberg binds an unbound one at its next mention."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from memory.health.checks.entity_links import living_entities
from memory.health.findings import Check, Finding, Repair
from memory.stores.declared import OBJECTS
from memory.stores.models import Object
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import Item

_SAME = _("A curator unbound it from this entity, and Novaberg has bound it again.")
_OTHER = _("A curator unbound it, and Novaberg has bound it to another entity.")
_UNBIND = _("Unbind again")


def _rebound(access: Access) -> Iterator[Finding]:
    edits = Item.seen_by(access).filter(Item.STANDING, table=OBJECTS.name).order_by("pk")
    unbindings = edits.filter(after__contains={"entity_id": None})
    unbound = {
        OBJECTS.key(row): (former, change)
        for row, former, change in unbindings.values_list("row", "before__entity_id", "change")
    }
    bound = OBJECTS.rows(access).filter(pk__in=unbound, entity_id__isnull=False)
    rebound = list(bound.exclude(bound_by=Object.BY_CURATOR).values_list("pk", "entity_id"))
    living = living_entities(access) if rebound else {}
    for pk, entity_id in rebound:
        former, change = unbound[pk]
        # Retiring an entity unbinds its objects too, which says nothing against another one.
        if former in living:
            is_same = living[former] == living.get(entity_id)
            problem = _SAME if is_same else _OTHER
            yield Finding(OBJECTS, pk, pk, problem, _UNBIND, is_same, f"{change}.{entity_id}")


def _unbind(draft: Draft, findings: Sequence[Finding]) -> None:
    draft.update(OBJECTS, {each.key: {"entity_id": None, "bound_by": None} for each in findings})


REBOUND = Check(
    name="rebound-objects",
    title=_("Objects that are bound again"),
    explanation=_("Novaberg binds an unbound object again at its next mention."),
    find=_rebound,
    repair=Repair(gettext_noop("Unbound objects again"), _unbind),
)
