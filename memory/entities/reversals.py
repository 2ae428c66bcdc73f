"""The same rules for undo and redo, which meet a world that has moved on since the change."""

from collections.abc import Collection

from django.db.models import Q
from django.utils.translation import gettext as _

from memory.entities.finding import gone, namesakes
from memory.entities.rules import refuse_namesakes
from memory.stores.declared import FACTS
from memory.stores.models import Alias, Entity, Fact
from novaberg_admin.carriers import Carrier, carriers
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.journal.tables import Table
from novaberg_admin.journal.values import Edits, Values, added


def check_names(draft: Draft, table: Table, reverted: Change) -> None:
    """Namesakes that stood side by side before the change may do so again, but no others."""
    edits = draft.edits_of(table)
    named = [pk for pk, (_before, after) in edits.items() if "name" in after or after.get("active")]
    for entity in Entity.objects.filter(pk__in=named, active=True):
        others = namesakes(entity.user_id, entity.name).exclude(pk__in=edits)
        newcomers = [other.pk for other in others if _has_come_since(other, table, reverted)]
        refuse_namesakes(draft.access, entity.name, others.filter(pk__in=newcomers))


def check_gained_links(draft: Draft, alias_edits: Edits, reverted: Change) -> None:
    """A merge or a retirement has taken all links off its entity, and none may come back."""
    gained: set[int | None] = set()
    for carrier in carriers():
        for before, after in draft.edits_of(carrier).values():
            for name in after.keys() & carrier.entities:
                is_list = isinstance(after[name], list)
                gained.update(added(before[name] or [], after[name]) if is_list else [after[name]])
    aliases = Alias.objects.filter(pk__in=alias_edits, active=True)
    gained.update(aliases.values_list("entity_id", flat=True))
    revived = [pk for pk, (_before, after) in draft.edits_of(FACTS).items() if after.get("active")]
    for fact in Fact.objects.filter(pk__in=revived):
        gained.update([fact.subject_id, fact.object_id])
    stale = Entity.objects.filter(pk__in=gained - {None}, active=False, invalid_at__gt=reverted.at)
    if stale.exists():
        seen = Entity.objects.of(draft.access).filter(pk__in=stale).first()
        raise Conflict(gone(seen) if seen else _("One of its entities has been retired or merged."))


def check_retirements(draft: Draft, edits: Edits, reverted: Change) -> None:
    """An entity that has found use since can't just go: its new links would lead nowhere."""
    retired = [pk for pk, (_before, after) in edits.items() if after.get("active") is False]
    if not retired or not (reverted.is_undo or _is_followed(reverted)):
        return
    user_id, newer = draft.access.user_id, Q(written_at__gt=reverted.at)
    used = merged_into(retired).union(
        *(bound_in(c, user_id, retired, newer if c is FACTS else Q()) for c in carriers())
    )
    if entity := Entity.objects.filter(pk__in=used).first():
        message = _("“%(name)s” has been used since. Retire or merge it anew on its page.")
        raise Conflict(message % {"name": entity.name})


def bound_in(carrier: Carrier, user_id: str, ids: Collection[int], *also: Q) -> set[int]:
    """Which of the entities this store refers to, in any of the user's pairs."""
    rows = carrier.model.objects.of_user(user_id).filter(
        carrier.pinning, carrier.holding(ids), *also
    )
    used: set[int] = set()
    for values in rows.values_list(*carrier.entities).distinct():
        used.update(values[0] if carrier.has_entity_list else values)
    return used & set(ids)


def merged_into(ids: Collection[int]) -> set[int]:
    """Which of the entities stand for another that was merged away."""
    merges = Alias.objects.filter(entity_id__in=ids, active=True, merged_from_id__isnull=False)
    return set(merges.values_list("entity_id", flat=True))


def _is_followed(change: Change) -> bool:
    later = Change.objects.of_user(change.user_id).filter(pk__gt=change.pk)
    return later.filter(is_undo=False, reverted_by__isnull=True).exists()


def _has_come_since(entity: Entity, table: Table, change: Change) -> bool:
    """Whether it has been created, restored or given its name since the change."""
    then: Values = {"name": entity.name, "active": entity.written_at <= change.at}
    later = Item.objects.filter(table=table.name, row=str(entity.pk), change__gt=change)
    if then["active"]:
        for before in later.order_by("-pk").values_list("before", flat=True):
            then |= before
    return not then["active"] or then["name"].lower() != entity.name.lower()
