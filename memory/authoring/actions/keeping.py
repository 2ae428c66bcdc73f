"""Pins. Novaberg knows none, so the worker keeps a pinned node as if it was just reinforced."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from memory.authoring.actions.nodes import Wording, embedded, make_node, manner_of
from memory.authoring.actions.weights import existing, highest_weight
from memory.query import lookup
from memory.query.memories import Memory
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Node, Pin
from novaberg_admin.access.grants import Access
from novaberg_admin.database import patiently
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.jobs.routines import routine
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.outcome import about_row
from novaberg_admin.journal.tables import Caption, Table, register
from novaberg_admin.journal.values import Key, Values

MOST_ENTRIES = 50
RENEWED_AFTER = timedelta(hours=1)


@dataclass(frozen=True, eq=False, kw_only=True)
class PinTable(Table):
    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        """A pin goes by the text of its memory."""
        pins = dict(Pin.objects.of(access).filter(pk__in=keys).values_list("pk", "node_id"))
        nodes = LONG_TERM.captions(access, pins.values())
        return {key: nodes[pk] for key, pk in pins.items() if pk in nodes}


PINS = register(PinTable(name="pin", label=gettext_lazy("Pin"), model=Pin))


def entry_wordings(access: Access, refs: Collection[str]) -> list[Wording]:
    """What `pin` needs for the short-term entries among them. Call it before the action."""
    entries = [m for m in lookup.memories(access, refs) if m.carrier is SHORT_TERM and m.active]
    if len(entries) > MOST_ENTRIES:
        message = _("One change can pin up to %(most)d short-term entries. Select fewer.")
        raise Invalid(message % {"most": MOST_ENTRIES}, field="refs")
    return embedded([entry.full_text for entry in entries])


@action(gettext_noop("Pinned"))
def pin(
    draft: Draft, refs: Collection[str], wordings: Sequence[Wording] = (), leave_out: bool = False
) -> None:
    """A node gets its full weight back, and a short-term entry becomes one."""
    ids = []
    for memory in lookup.memories(draft.access, refs) if leave_out else existing(draft, refs):
        key = memory.carrier.key(memory.key)
        if not (reason := _why_not_pinned(memory)):
            ids.append(key if memory.carrier is LONG_TERM else promote(draft, memory, wordings))
        elif leave_out:
            draft.leave_out(memory.carrier, [key], reason)
        else:
            raise Invalid(about_row(draft.access, memory.carrier, key, reason), field="refs")
    pin_nodes(draft, ids)


def pin_nodes(draft: Draft, ids: Collection[int]) -> None:
    nodes = Node.objects.of(draft.access).filter(pk__in=ids).exclude(pk__in=Pin.node_ids())
    pins = [Pin(**row) for row in nodes.values("reinforced_at", "frequency", node_id=F("pk"))]
    draft.insert(PINS, pins)

    def revise(key: Key, current: Values) -> Values:
        return {"decayed_weight": current["weight"], "reinforced_at": now()}

    fields = ["weight", "decayed_weight", "reinforced_at"]
    draft.edit(LONG_TERM, [each.node_id for each in pins], fields, revise)


@action(gettext_noop("Unpinned"))
def unpin(draft: Draft, refs: Collection[str], leave_out: bool = False) -> None:
    """They fade from now on."""
    memories = lookup.memories(draft.access, refs) if leave_out else existing(draft, refs)
    _end_pins(draft, [memory.id for memory in memories if memory.carrier is LONG_TERM])


def _why_not_pinned(memory: Memory) -> str:
    if memory.carrier not in (LONG_TERM, SHORT_TERM):
        return _("Only long-term and short-term memories fade, so this needs no pin.")
    return "" if memory.active else _("It is retired. Restore it first.")


def promote(draft: Draft, entry: Memory, wordings: Sequence[Wording]) -> int:
    if not (wording := next((one for one in wordings if one.text == entry.full_text), None)):
        reason = _("It has just been changed. Try again.")
        raise Conflict(about_row(draft.access, SHORT_TERM, entry.key, reason), field="refs")
    pk = make_node(
        draft,
        wording,
        highest_weight(draft.access, [entry]),
        entity_ids=entry.entity_ids,
        anchor_id=entry.anchor and entry.anchor.pk,
        themes=sorted(entry.themes),
        **manner_of(entry),
    )
    # A step of its own, so that an undo parts the twins, and the entry is a memory again.
    draft.update(LONG_TERM, {pk: {"source_key": entry.key}})
    return pk


def _end_pins(draft: Draft, node_ids: Collection[int]) -> None:
    pins = Pin.objects.of_user(draft.access.user_id).filter(active=True, node_id__in=node_ids)
    draft.set_active(PINS, pins.values_list("pk", flat=True), False, across_pairs=True)


def accompany(draft: Draft) -> None:
    """Runs at the end of every change. Retiring ends a pin, or the worker would revive the node."""
    if draft.reverts and draft.reverts.action == pin.label:
        _fade_as_before(draft)
    edits = draft.edits_of(LONG_TERM).items()
    _end_pins(draft, [pk for pk, (_before, after) in edits if after.get("active") is False])
    if draft.reverts:
        _refuse_pins_of_the_retired(draft)


def _refuse_pins_of_the_retired(draft: Draft) -> None:
    pinned = Pin.node_ids().filter(pk__in=list(draft.edits_of(PINS)))
    retired = Node.objects.of_user(draft.access.user_id).filter(pk__in=pinned, active=False)
    if pk := retired.values_list("pk", flat=True).first():
        reason = _("It is retired. Restore it first.")
        raise Conflict(about_row(draft.access, LONG_TERM, pk, reason))


def _fade_as_before(draft: Draft) -> None:
    """Undoing a pin takes back the worker's renewals too, but no reinforcement of Novaberg's."""
    pins = Pin.objects.filter(pk__in=list(draft.edits_of(PINS)), active=False)
    undone = {each.node_id: each for each in pins}

    def revise(key: Key, current: Values) -> Values:
        is_reinforced = current["frequency"] != undone[key].frequency
        return {} if is_reinforced else {"reinforced_at": undone[key].reinforced_at}

    draft.edit(LONG_TERM, undone, ["frequency", "reinforced_at"], revise, missing_ok=True)


@routine(gettext_lazy("Keeping pinned memories from fading"), every=5)
def hold() -> None:
    if not settings.READ_ONLY and Node.installed():
        patiently(_renew_pinned)


@transaction.atomic
def _renew_pinned() -> None:
    # An inactive one has faded while no worker ran.
    fading = Q(reinforced_at__lt=now() - RENEWED_AFTER) | Q(decayed_weight__lt=F("weight"))
    due = Node.objects.filter(fading | Q(active=False), pk__in=Pin.node_ids())
    locked = list(due.select_for_update(skip_locked=True).values_list("pk", flat=True))
    due.filter(pk__in=locked).update(active=True, reinforced_at=now(), decayed_weight=F("weight"))
