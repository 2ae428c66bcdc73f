"""Memories as list rows. Values are prepared here, as template tags in a row loop are slow."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache, cached_property, lru_cache
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from django.template.defaultfilters import floatformat
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.timezone import get_default_timezone, now
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from memory.query import lookup
from memory.query.memories import Memory
from memory.query.search import highlighted
from memory.stores.declared import FACTS, LONG_TERM, PROPERTIES
from memory.stores.models import Entity, ShortTermEntry
from memory.stores.relations import as_sentence
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis
from novaberg_admin.markup import in_one_line
from novaberg_admin.text import shortened
from timeline.carrier import TIMELINE
from timeline.models import Entry
from timeline.periods import day_label
from timeline.types import ANCHOR

EXCERPT = 280
CHIP_LENGTH = 80
MOST_CHIPS = 24


class Chips:
    """Every magnet is a chip that links to its bundle."""

    def __init__(self, access: Access) -> None:
        self.access = access
        self._entity, self._theme = cache(self.entity), cache(self.theme)

    def entity(self, entity: Entity, found: Sequence[str] = ()) -> SafeString:
        url = f"{self._entities}{entity.pk}/"
        return _chip(Axis.ENTITY, entity.name, url, entity.active, found)

    def time(self, entry: Entry) -> SafeString:
        url = f"{self._memories}?timeline={entry.pk}"
        return _chip(Axis.TIME, time_label(entry), url, entry.active)

    def theme(self, theme: str, found: Sequence[str] = ()) -> SafeString:
        url = f"{self._memories}?theme={quote(theme[:2000], safe='')}"
        return _chip(Axis.THEME, theme, url, found=found)

    def anchor(self, memory: Memory) -> SafeString | None:
        if memory.anchor and memory.carrier is TIMELINE:
            url = f"{self._memories}?timeline={memory.id}"
            return _chip(Axis.TIME, memory.anchor.period.label, url)
        if memory.anchor:
            return self.time(memory.anchor)
        if memory.anchor_id is None:
            return None
        return SafeString(f'<span class="chip time gone">{escape(_("belongs elsewhere"))}</span>')

    def of(self, memory: Memory) -> SafeString:
        chips = [
            *map(self._entity, memory.entities[:MOST_CHIPS]),
            *filter(None, [self.anchor(memory)]),
            *map(self._theme, memory.themes[:MOST_CHIPS]),
        ]
        return SafeString("".join(chips))

    @cached_property
    def _entities(self) -> str:
        return self.access.url("entities")

    @cached_property
    def _memories(self) -> str:
        return self.access.url("memories")


class Row(NamedTuple):
    ref: str
    url: str
    text: SafeString
    chips: SafeString
    about: str
    retired: bool


def rows(
    access: Access,
    memories: Iterable[Memory],
    found: Sequence[str] = (),
    weighed: bool = False,
    length: int = EXCERPT,
) -> list[Row]:
    """For `components/rows.html`. `found` are the search's patterns, to highlight."""
    chips, base, zone, moment = Chips(access), access.url("memories"), get_default_timezone(), now()
    her_view = _("%(character)s’s view") % {"character": capfirst(access.character_id)}
    day, language = cache(day_label), get_language()
    stores: dict[str, str] = {}
    memories = list(memories)
    objects = _objects_of(access, memories)

    def about(memory: Memory) -> Iterator[str]:
        if weighed and memory.weight is not None:
            yield _("weight %(weight)s") % {"weight": floatformat(memory.weight, 2)}
        if memory.store not in stores:
            stores[memory.store] = store_label(memory)
        yield stores[memory.store]
        if memory.observer == "assistant":
            yield her_view
        yield day(memory.written_at.astimezone(zone).date())
        if memory.expires_at:
            yield _in_words(_hours_left(memory.expires_at, moment), language)
        if memory.pinned:
            yield _("pinned")
        if not memory.active:
            yield _("retired")

    return [
        Row(
            ref=memory.ref,
            url=f"{base}{memory.ref}/",
            text=_excerpt(memory, found, length, objects.get(memory.ref)),
            chips=chips.of(memory),
            about=" · ".join(about(memory)),
            retired=not memory.active,
        )
        for memory in memories
    ]


def wording(memory: Memory) -> str:
    """Its text as a curator reads it, where a fact is a sentence."""
    return as_sentence(memory.text or "") if memory.carrier is FACTS else memory.text or ""


def _objects_of(access: Access, memories: Iterable[Memory]) -> dict[str, str]:
    """By a property's reference, the name of the object that it describes."""
    refs = {memory.id: memory.ref for memory in memories if memory.store == PROPERTIES.name}
    if not refs:
        return {}
    names = PROPERTIES.rows(access).filter(pk__in=refs).values_list("pk", "object__name")
    return {refs[pk]: shortened(name, CHIP_LENGTH) for pk, name in names}


def _excerpt(memory: Memory, found: Sequence[str], length: int, owner: str | None) -> SafeString:
    text = highlighted(wording(memory), found, length, tidy=in_one_line)
    if not memory.title:
        return text
    heading = f"{owner}: {memory.title}" if owner else memory.title
    title = highlighted(heading, found, length, tidy=in_one_line)
    return SafeString(f"<b>{title}</b> · {text}" if text else f"<b>{title}</b>")


def store_label(memory: Memory) -> str:
    label = str(memory.carrier.label)
    return _("%(store)s, shared") % {"store": label} if memory.carrier.is_shared else label


def time_label(entry: Entry) -> str:
    when = entry.period.label
    return when if entry.type == ANCHOR else f"{shortened(entry.title, CHIP_LENGTH // 2)} · {when}"


def time_left(expires_at: datetime, moment: datetime) -> str:
    return _in_words(_hours_left(expires_at, moment), get_language())


def _hours_left(expires_at: datetime, moment: datetime) -> int | None:
    """From two days on it counts whole days, so that many rows share one translation."""
    if expires_at >= ShortTermEntry.NEVER:
        return None
    left = expires_at - moment
    return 24 * left.days if left.days >= 2 else max(left // timedelta(hours=1), 0)


@lru_cache(maxsize=256)
def _in_words(hours: int | None, language: str) -> str:
    """Kept, as translating is slow."""
    if hours is None:
        return _("never expires")
    if (days := hours // 24) >= 2:
        return ngettext("%(n)d day left", "%(n)d days left", days) % {"n": days}
    if hours:
        return ngettext("%(n)d hour left", "%(n)d hours left", hours) % {"n": hours}
    return _("under an hour left")


def _chip(
    axis: str, label: str, url: str, active: bool = True, found: Sequence[str] = ()
) -> SafeString:
    classes = f"chip {axis}" if active else f"chip {axis} gone"
    is_plain = not found and len(label) <= CHIP_LENGTH
    text = escape(label) if is_plain else highlighted(label, found, CHIP_LENGTH)
    return SafeString(f'<a class="{classes}" href="{escape(url)}">{text}</a>')


def noted(access: Access, notes: dict[int, str]) -> list[Row]:
    """Rows for nodes by id, each with a note of its own."""
    nodes = lookup.memories(access, [f"{LONG_TERM.name}:{pk}" for pk in notes])
    return [
        row._replace(about=f"{notes[node.id]} · {row.about}")
        for node, row in zip(nodes, rows(access, nodes), strict=True)
    ]
