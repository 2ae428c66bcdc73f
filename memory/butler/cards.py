"""A memory as a card: the butler's question, the marked text, and the suggestions by axis."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from typing import NamedTuple

from django.utils.dates import WEEKDAYS
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timezone import localtime, now
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from memory.authoring.actions.writing import SPLITTABLE
from memory.authoring.halves import two_times
from memory.butler.models import Decision
from memory.butler.queue import Queue
from memory.butler.suggestions import suggest
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.knowledge import LONGEST_READ, Knowledge
from memory.butler.suggestions.suggestion import Mark, Suggestion, marks
from memory.conversations.turns import Turn
from memory.query.memories import Memory
from memory.stores.declared import PROPERTIES
from memory.ui.rows import MOST_CHIPS, Chips, store_label, time_left
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import RETIRE, TEXT, Axis
from novaberg_admin.markup import stripped
from novaberg_admin.text import shortened
from timeline.carrier import TIMELINE
from timeline.periods import day_label


class Wording(NamedTuple):
    heading: StrOrPromise
    question: StrOrPromise
    picker: StrOrPromise
    leave: StrOrPromise
    key: str


WORDING = {
    Axis.ENTITY: Wording(
        _("Who or what"), _("Who or what is this about?"), _("Add an entity"), _("No entity"), "e"
    ),
    Axis.TIME: Wording(_("When"), _("When was this?"), _("Set the time"), _("No time"), "t"),
    Axis.THEME: Wording(
        _("About what"), _("What is its theme?"), _("Add a theme"), _("No theme"), "h"
    ),
}


class Section(NamedTuple):
    axis: Axis
    wording: Wording
    single: bool
    bound: list[SafeString]
    options: list[tuple[Suggestion, int]]
    """Each with its place on the card, which is its key up to 9."""


class Card(NamedTuple):
    memory: Memory
    question: StrOrPromise
    text: SafeString
    about: str
    sections: list[Section]
    turn: Turn | None
    may_bind: bool
    may_reword: bool
    may_retire: bool
    may_split: bool
    """Whether it speaks of two times."""


def wording_of(queue: Queue) -> Wording | None:
    """For a queue that asks for one axis."""
    return WORDING[queue.axes[0]] if len(queue.axes) == 1 else None


def cards(queue: Queue, memories: Sequence[Memory]) -> list[Card]:
    knowledge = Knowledge(queue.access, memories)
    return [_card(queue, Evidence(knowledge, memory)) for memory in memories]


def _card(queue: Queue, evidence: Evidence) -> Card:
    access, memory, asked = queue.access, evidence.memory, wording_of(queue)
    # What the queue asks for comes first, and so has the first digits.
    found = suggest(evidence, sorted(Axis, key=lambda axis: axis not in queue.axes))
    places = count(1)
    sections = [
        Section(
            axis=axis,
            wording=WORDING[axis],
            single=axis is Axis.TIME or not memory.carrier.has_entity_list,
            bound=_bound(access, memory, axis),
            options=[(one, next(places)) for one in suggestions],
        )
        for axis, suggestions in found.items()
    ]
    may_write = memory.carrier.can_edit(access)
    return Card(
        memory=memory,
        question=asked.question if asked else _("Where does this belong?"),
        text=marked(memory, marks(chain(*found.values())), LONGEST_READ),
        about=" · ".join(_about(access, memory, evidence.decision, queue)),
        sections=sections,
        turn=evidence.knowledge.related.origin(memory),
        may_bind=may_write,
        may_reword=may_write
        and memory.carrier.accepts(TEXT)
        and len(memory.full_text) <= LONGEST_READ,
        may_retire=may_write and memory.carrier.accepts(RETIRE),
        may_split=may_write and memory.carrier in SPLITTABLE and bool(two_times(evidence.phrases)),
    )


def marked(memory: Memory, spans: Iterable[Mark], length: int) -> SafeString:
    """The text without Markdown, and the words behind each suggestion in its axis's colour."""
    raw = memory.full_text
    text, parts, position = stripped(raw), [], 0
    for first, last, axis in sorted(spans, key=lambda span: (span[0], -span[1])):
        # Stripping moves the words, but the third "Anna" stays the third.
        words = raw[first:last]
        places = re.finditer(re.escape(words), text[:length])
        found = next(islice(places, raw.count(words, 0, first), None), None)
        if found and position <= found.start():
            parts.append(escape(text[position : found.start()]))
            parts.append(format_html('<mark class="{}">{}</mark>', axis, words))
            position = found.end()
    parts.append(escape(shortened(text, length)[position:]))
    return mark_safe("".join(parts))


def _bound(access: Access, memory: Memory, axis: Axis) -> list[SafeString]:
    chips = Chips(access)
    if axis is Axis.ENTITY:
        return list(map(chips.entity, memory.entities[:MOST_CHIPS]))
    if axis is Axis.THEME:
        return list(map(chips.theme, memory.themes[:MOST_CHIPS]))
    return list(filter(None, [chips.anchor(memory)]))


def _about(
    access: Access, memory: Memory, decision: Decision | None, queue: Queue
) -> Iterable[str]:
    yield store_label(memory)
    if memory.carrier is TIMELINE and memory.anchor:
        yield memory.anchor.period.label
    if memory.carrier is PROPERTIES:
        owner = PROPERTIES.rows(access).filter(pk=memory.id).values_list("object__name", flat=True)
        yield from (shortened(name, 80) for name in owner)
    # The weekday lets a curator check what "am Freitag" has been read as.
    written = localtime(memory.written_at)
    yield _("written %(weekday)s %(day)s") % {
        "weekday": WEEKDAYS[written.weekday()],
        "day": day_label(written),
    }
    if memory.expires_at:
        yield time_left(memory.expires_at, now())
    if state := state_of(decision, queue):
        yield state


def state_of(decision: Decision | None, queue: Queue) -> str:
    """Why a memory has been set aside, if it has."""
    if decision and all(map(decision.leaves, queue.axes)):
        return str(_("left loose"))
    if decision and decision.later_until and decision.later_until > now():
        return _("back on %(day)s") % {"day": day_label(localtime(decision.later_until))}
    return ""
