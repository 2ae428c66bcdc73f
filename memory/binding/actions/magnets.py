"""Binding and unbinding."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache, partial
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop, ngettext_lazy

from memory.binding.actions.permits import require, without, writable
from memory.entities.actions import entity_named
from memory.entities.finding import bindable_entities
from memory.query.memories import Memory
from memory.stores.declared import OBJECTS, SHORT_TERM
from memory.stores.models import Object
from memory.stores.refs import locate
from memory.stores.vocabulary import vocabulary
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis, Carrier
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.entries import counted_titles
from novaberg_admin.journal.values import Key, Values
from novaberg_admin.language.folding import match_key
from novaberg_admin.text import checked_name
from timeline import anchors
from timeline.periods import Period

LONGEST_THEME = 200
BOUND = gettext_noop("Bound")
UNBOUND = gettext_noop("Unbound")
REBOUND = gettext_noop("Changed magnets")
counted_titles[UNBOUND] = ngettext_lazy("Unbound a memory", "Unbound %(n)d memories", "n")
counted_titles[REBOUND] = ngettext_lazy(
    "Changed the magnets of a memory", "Changed the magnets of %(n)d memories", "n"
)
_ONE_ENTITY = gettext_lazy("An object has one entity at most. Remove the present one first.")


class Keep(Enum):
    TIME = "keep"


@dataclass(frozen=True)
class Binding:
    add_entities: Sequence[int] = ()
    new_entities: Sequence[str] = ()
    """Names to add. One that no entity has is created."""
    remove_entities: Sequence[int] = ()
    add_themes: Sequence[str] = ()
    remove_themes: Sequence[str] = ()
    time: int | Period | Keep | None = Keep.TIME
    """A timeline entry, a period to find or create an anchor for, or None to unbind."""

    @property
    def axes(self) -> list[Axis]:
        asked = {
            Axis.ENTITY: self.add_entities or self.new_entities or self.remove_entities,
            Axis.TIME: self.time is not Keep.TIME,
            Axis.THEME: self.add_themes or self.remove_themes,
        }
        return [axis for axis in Axis if asked[axis]]

    @property
    def label(self) -> str:
        if not (self.remove_entities or self.remove_themes or self.time is None):
            return BOUND
        sets_time = self.time not in (None, Keep.TIME)
        adds = self.add_entities or self.new_entities or self.add_themes or sets_time
        return REBOUND if adds else UNBOUND


@dataclass(frozen=True)
class _Resolved:
    """A binding whose magnets exist, in the form in which they are stored."""

    axes: list[Axis]
    entity_ids: list[int]
    removed_entity_ids: set[int]
    themes: dict[str, str]
    removed_theme_keys: set[str]
    anchor_id: int | None


@action(BOUND, ngettext_lazy("Bound a memory", "Bound %(n)d memories", "n"))
def bind(draft: Draft, refs: Collection[str], binding: Binding, leave_out: bool = False) -> None:
    """The same binding on all of the memories, or on none unless some may be left out."""
    rows = writable(draft, refs, binding.axes, leave_out)
    if not binding.axes:
        raise Invalid(_("Name a magnet to add or remove."))
    if draft.action == BOUND:
        draft.action = binding.label
    if not rows:
        return
    resolved = _resolve(draft, binding)
    if OBJECTS in rows:
        occupied = _occupied(draft.access, rows[OBJECTS], resolved)
        rows[OBJECTS] = without(draft, OBJECTS, rows[OBJECTS], occupied, leave_out)
    for carrier, keys in rows.items():
        fields = _fields(carrier, resolved.axes)
        draft.edit(carrier, keys, fields, partial(_revised, resolved))


@action(bind.label)
def bind_each(draft: Draft, bindings: Sequence[tuple[Memory, Binding]]) -> None:
    """A binding of its own for each memory, with one write to each store."""
    if not bindings:
        return
    rows = locate(draft, [memory.ref for memory, _binding in bindings])
    resolve = cache(partial(_resolve, draft))
    by_row: dict[tuple[Carrier, str], list[_Resolved]] = {}
    for memory, binding in bindings:
        require(draft, memory.carrier, memory.carrier.key(memory.key), binding.axes)
        # Single magnets repeat far more often than whole bindings, so each is checked once.
        steps = list(map(resolve, _singly(binding)))
        by_row[memory.carrier, memory.key] = by_row[SHORT_TERM, memory.identity] = steps

    def revise(carrier: Carrier, key: Key, current: Values) -> Values:
        values = dict(current)
        for step in by_row.get((carrier, str(key)), ()):
            own = {name: values[name] for name in _fields(carrier, step.axes)}
            values |= _revised(step, key, own)
        return values

    for carrier, keys in rows.items():
        fields = _fields(carrier, list(filter(carrier.accepts, Axis)))
        draft.edit(carrier, keys, fields, partial(revise, carrier))


def _singly(binding: Binding) -> list[Binding]:
    lists = {name: values for name, values in vars(binding).items() if name != "time"}
    singles: list[dict[str, Any]] = [{name: (v,)} for name, values in lists.items() for v in values]
    if binding.time is not Keep.TIME:
        singles.append({"time": binding.time})
    return [Binding(**single) for single in singles]


def _resolve(draft: Draft, binding: Binding) -> _Resolved:
    """Check the magnets, and create those that don't exist yet."""
    entity_ids = bindable_entities(draft.access, binding.add_entities)
    themes = _stored_spellings(draft.access, binding.add_themes)
    removed_theme_keys = set(map(match_key, binding.remove_themes))
    if set(entity_ids) & set(binding.remove_entities):
        raise Invalid(_("An entity can't be both added and removed."), field="remove_entities")
    if themes.keys() & removed_theme_keys:
        raise Invalid(_("A theme can't be both added and removed."), field="remove_themes")
    entity_ids += [entity_named(draft, name) for name in binding.new_entities]
    anchor_id = None
    if isinstance(binding.time, Period):
        anchor_id = anchors.find_or_create(draft, binding.time)
    elif isinstance(binding.time, int):
        anchor_id = anchors.bindable(draft.access, binding.time)
    unique_ids, removed_ids = list(dict.fromkeys(entity_ids)), set(binding.remove_entities)
    return _Resolved(binding.axes, unique_ids, removed_ids, themes, removed_theme_keys, anchor_id)


def checked_theme(text: str, field: str) -> str:
    theme = checked_name(text, field, LONGEST_THEME)
    if "," in theme:
        message = _("A theme can't hold a comma, because Novaberg separates themes by it.")
        raise Invalid(message, field=field)
    return theme


def _stored_spellings(access: Access, texts: Sequence[str]) -> dict[str, str]:
    if not texts:
        return {}
    known = vocabulary(access)
    themes = [checked_theme(text, "add_themes") for text in texts]
    return {match_key(theme): known.spelling(theme) for theme in themes}


def _fields(carrier: Carrier, axes: list[Axis]) -> list[str]:
    entities = ["entity_ids"] if carrier.has_entity_list else ["entity_id", "bound_by"]
    time = ["anchor_id", "broken_anchor"] if carrier is SHORT_TERM else ["anchor_id"]
    fields = {Axis.ENTITY: entities, Axis.TIME: time, Axis.THEME: ["themes"]}
    return [name for axis in axes for name in fields[axis]]


def _revised(binding: _Resolved, key: Key, current: Values) -> Values:
    values: dict[str, Any] = {}
    if "entity_ids" in current:
        values["entity_ids"] = _entities(binding, current["entity_ids"])
    if "entity_id" in current:
        values |= _single_entity(binding, current["entity_id"])
    if "themes" in current:
        keyed = [(theme, match_key(theme or "")) for theme in current["themes"]]
        held = {key for _theme, key in keyed}
        values["themes"] = [
            *(theme for theme, key in keyed if key not in binding.removed_theme_keys),
            *(theme for key, theme in binding.themes.items() if key not in held),
        ]
    if "anchor_id" in current:
        values["anchor_id"] = binding.anchor_id
    if "broken_anchor" in current:
        values["broken_anchor"] = None
    return values


def _entities(binding: _Resolved, current: list[int]) -> list[int]:
    kept = [pk for pk in current if pk not in binding.removed_entity_ids]
    return kept + [pk for pk in binding.entity_ids if pk not in kept]


def _occupied(access: Access, keys: list[Key], binding: _Resolved) -> dict[Key, str]:
    """The objects that would end up with two entities."""
    objects = Object.objects.of(access).filter(pk__in=keys).values_list("pk", "entity_id")
    return {
        pk: str(_ONE_ENTITY)
        for pk, held in objects
        if len(_entities(binding, [] if held is None else [held])) > 1
    }


def _single_entity(binding: _Resolved, current: int | None) -> Values:
    wanted = _entities(binding, [] if current is None else [current])
    if len(wanted) > 1:
        raise Conflict(_ONE_ENTITY, field="add_entities")
    entity_id = wanted[0] if wanted else None
    if entity_id == current:
        return {}
    return {"entity_id": entity_id, "bound_by": Object.BY_CURATOR if wanted else None}
