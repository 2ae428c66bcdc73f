"""Memories in a curator's own words: new ones, those that replace others, and the parts of one."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.authoring.actions.inheriting import Inheritance, inheritance, still_true
from memory.authoring.actions.nodes import Wording, make_node, manner_of
from memory.authoring.actions.successions import supersede
from memory.authoring.actions.weights import existing
from memory.binding.actions import Binding, bind
from memory.binding.models import Reason
from memory.query.memories import Memory
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Node
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Values

ADDED = gettext_noop("Added a memory")
REPLACED = gettext_noop("Replaced what was outdated")
SPLITTABLE = (LONG_TERM, SHORT_TERM)


class Part(NamedTuple):
    wording: Wording
    binding: Binding


@action(ADDED)
def add(
    draft: Draft,
    wording: Wording,
    binding: Binding,
    replaces: Collection[str] = (),
    only_new: bool = False,
) -> str:
    """Gives its reference. With `only_new`, a text that she has word for word is refused."""
    outdated = existing(draft, replaces) if replaces else []
    if only_new and not outdated and _has_text(draft.access, wording.text):
        raise Conflict(_("She has this memory already, in these very words."), field="text")
    inherited = still_true(draft.access, outdated, wording.text)
    ref = _make(draft, Part(wording, binding), inherited, {})
    if outdated:
        supersede(draft, outdated, [ref], Reason.OUTDATED)
        if draft.action == ADDED:
            draft.action = REPLACED
    return ref


@action(gettext_noop("Split a memory"))
def split(draft: Draft, ref: str, parts: Sequence[Part]) -> list[str]:
    """Gives the parts' references. Each keeps all of the whole but its text and its time."""
    [whole] = existing(draft, [ref])
    require_splittable(whole)
    inherited, manner = inheritance(draft.access, [whole]), manner_of(whole)
    refs = [_make(draft, part, inherited, manner) for part in parts]
    supersede(draft, [whole], refs, Reason.REPEAT)
    return refs


def require_splittable(memory: Memory) -> None:
    if memory.carrier not in SPLITTABLE:
        raise Invalid(_("Only a long-term or short-term memory can be split."))
    if not memory.active:
        raise Conflict(_("It is retired. Restore it first."))


def _make(draft: Draft, part: Part, inherited: Inheritance, manner: Values) -> str:
    magnets = {"entity_ids": [e.pk for e in inherited.entities], "themes": inherited.themes}
    ref = LONG_TERM.ref(make_node(draft, part.wording, inherited.weight, **magnets, **manner))
    if part.binding.axes:
        bind.within(draft, [ref], part.binding)
    return ref


def _has_text(access: Access, text: str) -> bool:
    return Node.objects.of(access).filter(active=True, text=text).exists()
