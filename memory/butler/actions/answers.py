"""The curator's answers: to one card, and to many at once. Each is one change."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.binding.actions import Binding, Keep, bind, bind_each, reword
from memory.butler.actions import decisions
from memory.query import lookup
from memory.query.memories import Memory
from novaberg_admin.carriers import Axis
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.text import shortened

ANSWERED = gettext_noop("Answered the butler in words")
SENTENCE_ENDS = (".", "!", "?", "…", "“", "”", '"')


class Rewording(NamedTuple):
    answer: str = ""
    correction: str = ""
    was: str | None = None

    def of(self, memory: Memory) -> str | None:
        """Its text with the correction made, and the answer as a further sentence."""
        text = self.correction or memory.text
        if not self.answer:
            return text
        parts = filter(None, [(text or "").rstrip(), capfirst(self.answer)])
        return " ".join(part if part.endswith(SENTENCE_ENDS) else f"{part}." for part in parts)


@action(bind.label)
def confirm(
    draft: Draft,
    ref: str,
    binding: Binding,
    rejected: Sequence[str],
    seen_anchor: int | None,
    rewording: Rewording,
) -> None:
    """`seen_anchor` is the time that the card showed: one bound since isn't overwritten unseen."""
    memory = lookup.memory(draft.access, ref)
    if binding.time is not Keep.TIME and memory.anchor_id not in (None, seen_anchor):
        message = _("“%(text)s” has been given another time since its card was shown.")
        raise Conflict(message % {"text": shortened(memory.full_text, 50)})
    if binding.axes:
        bind.within(draft, [ref], binding)
    else:
        draft.action = decisions.reject.label
    decisions.reject.within(draft, ref, rejected)
    _reword(draft, ref, rewording)


@action("")
def set_aside(
    draft: Draft,
    ref: str,
    decision: str,
    axes: Collection[Axis],
    rejected: Sequence[str],
    rewording: Rewording,
) -> None:
    draft.action = decisions.DECIDE[decision].label
    decisions.DECIDE[decision].within(draft, [ref], axes)
    decisions.reject.within(draft, ref, rejected)
    _reword(draft, ref, rewording)


def _reword(draft: Draft, ref: str, rewording: Rewording) -> None:
    if rewording.answer or rewording.correction:
        text = rewording.of(lookup.memory(draft.access, ref)) or ""
        reword.within(draft, ref, text, rewording.was)
        draft.action = ANSWERED if rewording.answer else reword.label


@action(gettext_noop("Accepted sure suggestions"))
def accept_all(draft: Draft, bindings: Mapping[str, Binding], unticked: Collection[str]) -> int:
    """Bind what the preview showed, on the memories that are still there. Gives their number."""
    present = lookup.by_ref(draft.access, bindings)
    kept = [(memory, _sparing(memory, bindings[ref])) for ref, memory in present.items()]
    wanted = [(memory, binding) for memory, binding in kept if memory.active and binding.axes]
    bind_each.within(draft, wanted)
    doubted = lookup.memories(draft.access, unticked)
    decisions.edit(draft, doubted, ["card_only"], lambda key, current: {"card_only": True})
    return len(wanted)


def _sparing(memory: Memory, binding: Binding) -> Binding:
    """Without what would replace a magnet that the memory has got since the preview."""
    if memory.entity_ids and not memory.carrier.has_entity_list:
        binding = replace(binding, add_entities=())
    return binding if memory.anchor_id is None else replace(binding, time=Keep.TIME)
