"""Forgetting a person: what is bound to them or names them is retired as private."""

from collections.abc import Collection

from django.utils.translation import gettext_noop

from memory.binding.actions import retire
from memory.binding.models import Reason
from memory.entities.actions.links import links_to, repoint
from memory.entities.rules import spare_the_user
from memory.entities.tables import ENTITIES
from memory.stores.declared import SHORT_TERM
from memory.world.mentions import Mentions
from memory.world.traces import Trace, traces
from novaberg_admin.access.pairs import siblings
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft


@action(gettext_noop("Forgot a person"))
def forget(draft: Draft, mentions: Mentions, keep: Collection[str] = ()) -> list[Trace]:
    """Gives all that it found. The entity goes too, if the curator may edit entities."""
    access, ids = draft.access, [mentions.entity.pk]
    spare_the_user([mentions.entity], "entity")
    SHORT_TERM.catch_up(draft)
    found = list(traces(access, mentions, keep))
    draft.require_room(len(found))
    links = links_to(draft, ids) if ENTITIES.can_edit(access) else None
    for pair in siblings(access):
        if refs := [trace.memory.ref for trace in found if trace.pair == pair and trace.goes]:
            draft.access = pair
            retire.within(draft, refs, Reason.PRIVATE)
            draft.access = access
    if links is not None:
        repoint(draft, links, ids, None)
        draft.set_active(ENTITIES, ids, False)
    return found
