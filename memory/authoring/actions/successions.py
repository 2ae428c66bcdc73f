"""Retiring memories in favour of others, and the links between the two."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from memory.authoring.actions.keeping import pin_nodes
from memory.authoring.models import Succession
from memory.binding.actions import retire
from memory.query import lookup
from memory.query.memories import Memory
from memory.stores import codec, refs
from memory.stores.declared import LONG_TERM, SHORT_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import carriers
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.outcome import about_row
from novaberg_admin.journal.tables import Caption, Table, register
from novaberg_admin.journal.values import Key


@dataclass(frozen=True, eq=False, kw_only=True)
class SuccessionTable(Table):
    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        """A link goes by the text of the successor."""
        links = dict(
            Succession.objects.of(access).filter(pk__in=keys).values_list("pk", "successor")
        )
        found = lookup.by_ref(access, list(links.values()))
        return {
            pk: Caption(found[ref].text or "", access.url("memory", found[ref].ref))
            for pk, ref in links.items()
            if ref in found
        }


SUCCESSIONS = register(
    SuccessionTable(
        name="succession", label=gettext_lazy("Successor"), model=Succession, is_bookkeeping=True
    )
)


def supersede(
    draft: Draft, memories: Sequence[Memory], successors: Collection[str], reason: str
) -> None:
    """Retire the memories for good, and link each to the successors, which take over a pin."""
    for memory in memories:
        if not memory.active and successors_of(draft.access, memory):
            sentence = _("It has been replaced already. Its page names the successor.")
            key = memory.carrier.key(memory.key)
            raise Conflict(about_row(draft.access, memory.carrier, key, sentence))
    retire.within(draft, [memory.ref for memory in memories], reason)
    links = [Succession(retired=old.ref, successor=new) for old in memories for new in successors]
    draft.insert(SUCCESSIONS, links)
    if any(memory.pinned for memory in memories):
        pin_nodes(draft, refs.by_store(successors).get(LONG_TERM, ()))


def successors_of(access: Access, memory: Memory) -> list[Memory]:
    links = Succession.objects.of(access).filter(active=True, retired__in=_names(memory))
    return lookup.memories(access, list(links.order_by("pk").values_list("successor", flat=True)))


def predecessors_of(access: Access, memory: Memory) -> list[Memory]:
    links = Succession.objects.of(access).filter(active=True, successor__in=_names(memory))
    return lookup.memories(access, list(links.order_by("pk").values_list("retired", flat=True)))


def _names(memory: Memory) -> list[str]:
    """It may have been linked while it was a short-term entry."""
    if codec.is_key(memory.identity):
        return [memory.ref, SHORT_TERM.ref(memory.identity)]
    return [memory.ref]


def end_for_restored(draft: Draft) -> None:
    """Runs at the end of every change: a memory that is back has no successor."""
    own = Succession.objects.of(draft.access)
    all_pairs = Succession.objects.of_user(draft.access.user_id)
    for carrier in carriers():
        edits = draft.edits_of(carrier).items()
        restored = [carrier.ref(key) for key, (_before, after) in edits if after.get("active")]
        links = (all_pairs if carrier.is_shared else own).filter(active=True, retired__in=restored)
        draft.set_active(SUCCESSIONS, links.values_list("pk", flat=True), False, across_pairs=True)
