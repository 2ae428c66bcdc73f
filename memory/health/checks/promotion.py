"""Bindings on short-term entries that didn't reach the node. Only the journal can tell."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from memory.binding.actions import Binding, bind
from memory.health.checks.anchor_links import living_entries
from memory.health.checks.entity_links import living_entities
from memory.health.findings import Check, Finding, Repair
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Entity, Node, TurnLink
from memory.ui.rows import time_label
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import Item
from novaberg_admin.journal.values import Values
from novaberg_admin.language.folding import match_key
from timeline.models import Entry

_FIELDS = ["entity_ids", "anchor_id", "themes"]
_BIND_AGAIN, _BIND_HERE = _("Bind again"), _("Bind here")
Magnet = tuple[Axis, Any]
"""With a theme's key, or the id that an entity or entry has by now."""


class Word(NamedTuple):
    """What a curator last said about one magnet of one row."""

    bound: bool
    value: Any
    change: int


class _Reader:
    """Reads magnets as they are meant today, so that a merge or a move is no new binding."""

    def __init__(self, access: Access) -> None:
        self.entities, self.entries = living_entities(access), living_entries(access)

    def magnets(self, row: Values) -> dict[Magnet, Any]:
        entities = filter(None, map(self.entities.get, row.get("entity_ids") or ()))
        entries = filter(None, map(self.entries.get, [row.get("anchor_id", 0)]))
        return {
            **{(Axis.ENTITY, pk): pk for pk in entities},
            **{(Axis.TIME, pk): pk for pk in entries},
            **{(Axis.THEME, match_key(t)): t for t in row.get("themes") or () if t},
        }

    def last_words(self, items: QuerySet[Item]) -> dict[str, dict[Magnet, Word]]:
        words: dict[str, dict[Magnet, Word]] = defaultdict(dict)
        for row, change, *sides in items.values_list("row", "change", "before", "after"):
            before, after = map(self.magnets, sides)
            for magnet, value in (before | after).items():
                if (magnet in before) != (magnet in after):
                    words[row][magnet] = Word(magnet in after, value, change)
        return words


def _lost(access: Access) -> Iterator[Finding]:
    edits = Item.seen_by(access).filter(Item.STANDING, after__has_any_keys=_FIELDS).order_by("pk")
    of_entries = edits.filter(table=SHORT_TERM.name)
    if not (heirs := _heirs(access, of_entries.values("row"))):
        return
    reader = _Reader(access)
    wishes = reader.last_words(of_entries.filter(row__in=heirs))
    node_ids = {heirs[key] for key in wishes}
    since = reader.last_words(edits.filter(table=LONG_TERM.name, row__in=list(map(str, node_ids))))
    active = Node.objects.of(access).filter(pk__in=node_ids, active=True)
    nodes = {node["id"]: node for node in active.values("id", "source_key", *_FIELDS)}
    lost = []
    for key, wished in wishes.items():
        if node := nodes.get(heirs[key]):
            is_own, held = node["source_key"] == key, reader.magnets(node)
            unmet = {
                magnet: word
                for magnet, word in wished.items()
                if word.bound != (magnet in held)
                and (word.bound or is_own)
                and not _is_overruled(magnet, word, since[str(node["id"])])
            }
            if unmet:
                lost.append((node["id"], key, is_own, unmet))
    names = _names(access, {magnet for *_node, unmet in lost for magnet in unmet})
    for node_id, key, is_own, unmet in lost:
        detail = f"{key.rpartition(':')[2]}.{max(word.change for word in unmet.values())}"
        problem = _problem(is_own, unmet, names)
        remedy = _BIND_AGAIN if is_own else _BIND_HERE
        yield Finding(LONG_TERM, node_id, node_id, problem, remedy, is_own, detail, _binding(unmet))


def _heirs(access: Access, keys: Any) -> dict[str, int]:
    """The node that each entry became, or else the similar one that absorbed it."""
    links = TurnLink.objects.of(access).filter(short_term_key__in=keys).order_by("pk")
    own = Node.objects.of(access).filter(source_key__in=keys)
    similar: dict[str, int] = dict(links.values_list("short_term_key", "node"))
    return similar | dict(own.values_list("source_key", "pk"))


def _is_overruled(magnet: Magnet, wish: Word, on_node: dict[Magnet, Word]) -> bool:
    """A curator has since decided this on the node itself. It has one time, so any time counts."""
    return any(
        word.change >= wish.change and (other == magnet or other[0] is magnet[0] is Axis.TIME)
        for other, word in on_node.items()
    )


def _binding(unmet: dict[Magnet, Word]) -> Binding:
    def values(axis: Axis, bound: bool) -> tuple[Any, ...]:
        return tuple(w.value for m, w in unmet.items() if m[0] is axis and w.bound == bound)

    binding = Binding(
        add_entities=values(Axis.ENTITY, True),
        remove_entities=values(Axis.ENTITY, False),
        add_themes=values(Axis.THEME, True),
        remove_themes=values(Axis.THEME, False),
    )
    if times := values(Axis.TIME, True):
        return replace(binding, time=times[-1])
    return replace(binding, time=None) if values(Axis.TIME, False) else binding


def _names(access: Access, magnets: set[Magnet]) -> dict[Magnet, str]:
    entity_ids, entry_ids = (
        [pk for axis, pk in magnets if axis is wanted] for wanted in (Axis.ENTITY, Axis.TIME)
    )
    entities = Entity.objects.of(access).filter(pk__in=entity_ids).values_list("pk", "name")
    entries = Entry.objects.of(access).filter(pk__in=entry_ids)
    return {
        **{(Axis.ENTITY, pk): gettext("an entity") for pk in entity_ids},
        **{(Axis.ENTITY, pk): name for pk, name in entities},
        **{(Axis.TIME, entry.pk): time_label(entry) for entry in entries},
    }


def _problem(is_own: bool, unmet: dict[Magnet, Word], names: dict[Magnet, str]) -> str:
    if is_own:
        sentence = gettext("Promotion dropped what a curator had changed: %(magnets)s")
    else:
        sentence = gettext(
            "A similar entry went into this memory, without what a curator had bound: %(magnets)s"
        )
    changes = (f"{'+' if w.bound else '−'} {names.get(m, w.value)}" for m, w in unmet.items())
    return sentence % {"magnets": ", ".join(changes)}


def _bind_again(draft: Draft, findings: Sequence[Finding]) -> None:
    refs: dict[Binding, list[str]] = defaultdict(list)
    for finding in findings:
        refs[finding.data].append(finding.ref)
    for binding, alike in refs.items():
        bind.within(draft, alike, binding)


LOST = Check(
    name="lost-bindings",
    title=_("Bindings lost in promotion"),
    explanation=_("What a curator bound on a short-term entry didn't reach long-term memory."),
    find=_lost,
    repair=Repair(gettext_noop("Restored lost bindings"), _bind_again),
)
