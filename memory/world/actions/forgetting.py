"""Forgetting a person: what is bound to them or names them is retired as private."""

from collections.abc import Collection

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.binding.actions import retire
from memory.binding.models import Reason
from memory.entities.actions.links import links_to, repoint
from memory.entities.rules import spare_the_user
from memory.entities.tables import ENTITIES
from memory.query.filters import RETIRED, Filters
from memory.stores.copies import absorbed_by
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.world.mentions import Mentions
from memory.world.traces import Trace, traces
from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import siblings
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import MOST_ROWS, Draft
from novaberg_admin.journal.outcome import about_row, row_name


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
        own = [trace for trace in found if trace.pair == pair]
        if refs := _leaving(pair, mentions, own):
            draft.access = pair
            retire.within(draft, refs, Reason.PRIVATE)
            draft.access = access
    if links is not None:
        repoint(draft, links, ids, None)
        draft.set_active(ENTITIES, ids, False)
    return found


def _leaving(pair: Access, mentions: Mentions, found: list[Trace]) -> list[str]:
    """With the nodes that are retired already, since she would revive them."""
    leaving = {trace.memory.ref: trace.memory for trace in found if trace.goes}
    if LONG_TERM.can_edit(pair):
        retired = mentions.concerning(pair, Filters(store=(LONG_TERM.name,), state=RETIRED))
        leaving |= {node.ref: node for node in retired.first(MOST_ROWS)}
    nodes = {memory.id: memory for memory in leaving.values() if memory.carrier is LONG_TERM}
    absorbed = absorbed_by(pair.user_id, nodes)
    for key in absorbed.keys() & {trace.memory.key for trace in found if trace.kept}:
        node = nodes[absorbed[key]]
        if node.active:
            reason = _("It goes with the long-term memory “%(name)s”. Keep both, or neither.")
            name = row_name(pair, LONG_TERM, node.id)
            raise Conflict(about_row(pair, SHORT_TERM, key, reason % {"name": name}))
        leaving.pop(node.ref, None)
    return list(leaving)
