"""A node's weight. Novaberg derives the one that she ranks by, so its sources are written too."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from math import exp

from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext_lazy

from memory.authoring.actions.nodes import NEW_WEIGHT
from memory.meaning.weights import HEAVIEST, damped, undamped
from memory.query import lookup
from memory.query.memories import Memory
from memory.stores import refs as references
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.emotion_constants import configured
from memory.stores.models import Node, ShortTermEntry
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.outcome import about_row
from novaberg_admin.journal.values import Key, Values

LIGHTEST = 0.2


@action(
    gettext_noop("Set a weight"),
    ngettext_lazy("Set the weight of a memory", "Set the weight of %(n)d memories", "n"),
)
def set_weight(draft: Draft, refs: Collection[str], weight: float) -> None:
    """It fades anew from now on, and Novaberg's reinforcements add to it."""
    memories = existing(draft, refs)
    for memory in memories:
        if memory.carrier is not LONG_TERM:
            reason = _("Only a long-term memory has a weight.")
            message = about_row(draft.access, memory.carrier, memory.key, reason)
            raise Invalid(message, field="refs")
    weights = {"weight": weight, "decayed_weight": weight}
    values = weights | {"raw_weight": undamped(weight), "reinforced_at": now()}

    def revise(key: Key, current: Values) -> Values:
        return {} if weights.items() <= current.items() else values

    draft.edit(LONG_TERM, [memory.id for memory in memories], list(values), revise)


def existing(draft: Draft, refs: Collection[str]) -> list[Memory]:
    """The memories as they are at this moment. One that is gone refuses the change."""
    references.locate(draft, refs)
    found = lookup.by_ref(draft.access, refs)
    for ref in set(refs) - found.keys():
        raise references.missing(*references.parse(ref))
    return list({memory.ref: memory for memory in found.values()}.values())


def highest_weight(access: Access, memories: Sequence[Memory]) -> float:
    """Before any fading. A short-term entry counts with what promotion would give it."""
    ids = [memory.id for memory in memories if memory.carrier is LONG_TERM]
    keys = [memory.key for memory in memories if memory.carrier is SHORT_TERM]
    weights = list(Node.objects.of(access).filter(pk__in=ids).values_list("weight", flat=True))
    entries = ShortTermEntry.objects.of(access).filter(pk__in=keys)
    weights += [damped(each) for each in entries.values_list("salience", flat=True) if each]
    highest = max((weight for weight in weights if 0 < weight <= HEAVIEST), default=NEW_WEIGHT)
    return max(highest, LIGHTEST)


def follow(draft: Draft) -> None:
    """Where her daily run has overtaken an undo, the faded weight is reckoned as she would."""
    if not draft.reverts:
        return
    outdated = [
        pk
        for pk, (_before, after) in draft.edits_of(LONG_TERM).items()
        if after.keys() & {"weight", "reinforced_at"} and "decayed_weight" not in after
    ]
    nodes = Node.objects.filter(pk__in=outdated)
    for pk, weight, reinforced_at in nodes.values_list("pk", "weight", "reinforced_at"):
        days = max((now() - reinforced_at) / timedelta(days=1), 0)
        nodes.filter(pk=pk).update(decayed_weight=weight * exp(-configured().node_rate * days))
