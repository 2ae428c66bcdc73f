"""A curator's answers. Each is one change."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple
from zlib import crc32

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.authoring.actions import (
    Wording,
    entry_wordings,
    highest_weight,
    inheritance,
    set_weight,
    supersede,
)
from memory.authoring.actions.keeping import promote
from memory.authoring.actions.weights import existing
from memory.binding.actions import LONGEST_THEME, Binding, Keep, bind
from memory.binding.models import Reason
from memory.query import lookup
from memory.query.memories import Memory
from memory.review.sources import STORES
from memory.review.tables import BOTH_KEPT, NOT_THE_SAME
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import TurnLink
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.outcome import about_row
from timeline.models import Entry


class Choice(NamedTuple):
    keep: str
    retire: Collection[str]
    spare: Collection[str] = ()
    """Those that were offered too, and stay as they are."""
    seen: Collection[str] = ()
    """The `stamp` of each memory as the curator saw it."""


def stamp(memory: Memory) -> str:
    return f"{crc32(f'{memory.identity} {memory.text}'.encode()):08x}"


def majority_time(memories: Sequence[Memory]) -> Entry | None:
    """Of those that have one. A tie goes to the first."""
    times = Counter(m.anchor for m in memories if m.anchor and m.anchor.active)
    return times.most_common(1)[0][0] if times else None


def wordings_for(access: Access, choice: Choice) -> list[Wording]:
    """It may ask Ollama, so call it before the action."""
    found = lookup.by_ref(access, [choice.keep, *choice.retire, *choice.spare])
    leaving = [found[ref] for ref in choice.retire if ref in found]
    staying = [found[ref] for ref in (choice.keep, *choice.spare) if ref in found]
    return entry_wordings(access, [entry.ref for entry in _endangered(staying, leaving)])


@action(gettext_noop("Folded repeats"))
def fold(draft: Draft, choice: Choice, wordings: Sequence[Wording] = ()) -> str:
    """Gives the survivor's reference."""
    kept, others, spared = _chosen(draft, choice)
    everyone = [kept, *others]
    entities, themes, weight = inheritance(draft.access, everyone)
    time = majority_time(everyone)
    ref = _secure(draft, [kept, *spared], others, wordings)
    binding = Binding(
        add_entities=[entity.pk for entity in entities],
        add_themes=[part for theme in themes for part in _bindable(theme, kept)],
        time=time.pk if time and time != kept.anchor else Keep.TIME,
    )
    if binding.axes:
        bind.within(draft, [ref], binding)
    # She ranks by the faded weight, so a fresher repeat counts as a heavier one does.
    is_outweighed = any((other.weight or 0) > (kept.weight or 0) for other in others)
    if ref.startswith(LONG_TERM.name) and (
        is_outweighed or weight > highest_weight(draft.access, [kept])
    ):
        set_weight.within(draft, [ref], weight)
    supersede(draft, others, [ref], Reason.REPEAT)
    NOT_THE_SAME.dismiss(draft, [(kept.identity, each.identity) for each in spared])
    return ref


@action(gettext_noop("Settled a contradiction"))
def keep_one(draft: Draft, choice: Choice, wordings: Sequence[Wording] = ()) -> None:
    kept, others, spared = _chosen(draft, choice)
    ref = _secure(draft, [kept, *spared], others, wordings)
    supersede(draft, others, [ref], Reason.OUTDATED)


@action(gettext_noop("Kept memories apart"))
def keep_apart(draft: Draft, refs: Collection[str]) -> None:
    NOT_THE_SAME.dismiss(draft, [sorted(memory.identity for memory in existing(draft, refs))])


@action(gettext_noop("Kept both sides of a contradiction"))
def keep_both(draft: Draft, refs: Collection[str]) -> None:
    BOTH_KEPT.dismiss(draft, [sorted(memory.identity for memory in existing(draft, refs))])


def _chosen(draft: Draft, choice: Choice) -> tuple[Memory, list[Memory], list[Memory]]:
    [kept] = existing(draft, [choice.keep])
    others = _without(existing(draft, choice.retire) if choice.retire else [], [kept])
    if not others:
        raise Invalid(_("Name at least one memory besides the one to keep."), field="refs")
    for memory in kept, *others:
        _require_open(draft.access, memory, choice.seen)
    spared = _without(lookup.memories(draft.access, choice.spare), [kept, *others])
    return kept, others, spared


def _without(memories: list[Memory], unwanted: list[Memory]) -> list[Memory]:
    refs = {memory.ref for memory in unwanted}
    return [memory for memory in memories if memory.ref not in refs]


def _require_open(access: Access, memory: Memory, seen: Collection[str]) -> None:
    def about(reason: str) -> str:
        return about_row(access, memory.carrier, memory.carrier.key(memory.key), reason)

    if memory.carrier not in STORES:
        reason = _("Only long-term and short-term memories can be folded or settled.")
        raise Invalid(about(reason), field="refs")
    if not memory.active:
        raise Conflict(about(_("It has been retired meanwhile.")), field="refs")
    if seen and stamp(memory) not in seen:
        raise Conflict(about(_("It has been reworded meanwhile. Read it again.")), field="refs")


def _secure(
    draft: Draft, staying: list[Memory], leaving: list[Memory], wordings: Sequence[Wording]
) -> str:
    """Make long-term those that would be lost otherwise. Gives the first one's reference."""
    promoted = {
        entry.ref: LONG_TERM.ref(promote(draft, entry, wordings))
        for entry in _endangered(staying, leaving)
    }
    return promoted.get(staying[0].ref, staying[0].ref)


def _endangered(staying: list[Memory], leaving: list[Memory]) -> list[Memory]:
    """An entry that stands in for a node mustn't expire, and one that it absorbed goes with it."""
    nodes = [memory.id for memory in leaving if memory.carrier is LONG_TERM]
    entries = [memory for memory in staying if memory.carrier is SHORT_TERM and memory.active]
    if not nodes or not entries:
        return []
    absorbed: set[str] = set()
    if TurnLink.installed():
        links = TurnLink.objects.filter(node__in=nodes)
        absorbed.update(links.values_list("short_term_key", flat=True))
    return [entry for entry in entries if entry is staying[0] or entry.key in absorbed]


def _bindable(theme: str, kept: Memory) -> list[str]:
    """A node's theme can hold a comma, which would part it in a short-term entry."""
    if theme in kept.themes:
        return []
    return [part.strip()[:LONGEST_THEME] for part in theme.split(",") if part.strip()]
