"""Novaberg keeps copies of a memory, and reads them. A change to the memory must reach them all.

A note has its summary. A node has its twin, and the hashes that it absorbed, which would revive it.
"""

from collections.abc import Callable, Collection, Mapping

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from memory.stores import codec, hashes
from memory.stores.declared import LONG_TERM, NOTES, SHORT_TERM
from memory.stores.models import Node, Note, TurnLink
from novaberg_admin.carriers import Carrier
from novaberg_admin.errors import Unavailable
from novaberg_admin.jobs.routines import routine
from novaberg_admin.journal.actions import action, consequences
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.journal.values import Edits, Key, Values, added

TWINNED = ("text", "active", "entity_ids", "anchor_id", "themes")
UPDATED = gettext_noop("Updated the copies of changed memories")
consequences.add(UPDATED)
_PARAPHRASE = _("It says the same in other words, so correct or retire it too.")
other_copies: list[Callable[[Draft, Change], None]] = []
"""Each brings the copies that a higher app knows of up to an earlier change."""


def write_copies(draft: Draft) -> None:
    """Runs at the end of every change. An undo has most of its copies among its own items."""
    is_undo = bool(draft.reverts and not draft.reverts.is_undo)
    fields: Collection[str] = ["text"] if is_undo else ["text", "active"]
    if draft.reverts and draft.reverts.caught_up is not None:
        fields = TWINNED
    _summaries_follow(draft, draft.edits_of(NOTES), only_derived=is_undo)
    _hashes_follow(draft, _only(fields, draft.edits_of(LONG_TERM)))
    if draft.edits_of(LONG_TERM) and hashes.notice():
        draft.is_behind = True


def load_twins(draft: Draft, keys: Collection[str]) -> set[str]:
    """Those that are alive. While Redis is away the nodes change alone, and `catch_up` follows."""
    try:
        return SHORT_TERM.load(draft, keys)
    except Unavailable:
        draft.is_behind = True
        return set()


def retire_rows(draft: Draft, rows: Mapping[Carrier, Collection[Key]]) -> None:
    """A node's hashes go too, even where the node has faded and so is inactive already."""
    for carrier, keys in rows.items():
        draft.set_active(carrier, keys, False)
    faded = set(rows.get(LONG_TERM, [])) - _only(["active"], draft.edits_of(LONG_TERM)).keys()
    _hashes_follow(draft, dict.fromkeys(faded, ({"active": True}, {"active": False})))


def _hashes_follow(draft: Draft, edits: Edits) -> None:
    """Make these edits of nodes on their hashes too, as far as the nodes still show them."""
    if not edits:
        return
    user_id = draft.access.user_id
    of_user = Node.objects.of_user(user_id).filter(pk__in=edits)
    nodes = {row["pk"]: row for row in of_user.values("pk", "source_key", "character_id", *TWINNED)}
    owners = {row["source_key"]: pk for pk, row in nodes.items() if codec.is_key(row["source_key"])}
    wanted = {key: edits[pk] for key, pk in owners.items()}
    passed_on = _only(["active", "text"], {pk: edits[pk] for pk in nodes})
    absorbed = _absorbed(user_id, passed_on)
    for key, pk in absorbed.items():
        owners[key], wanted[key] = pk, passed_on[pk]
    entries = SHORT_TERM.model.objects.of_user(user_id).filter(pk__in=load_twins(draft, owners))
    keys = [
        key
        for key, character in entries.values_list("pk", "character_id")
        if character == nodes[owners[key]]["character_id"]
    ]
    draft.copies |= {(SHORT_TERM.name, key): (LONG_TERM.name, str(owners[key])) for key in keys}

    def revise(key: Key, current: Values) -> Values:
        _before, written = draft.edits_of(SHORT_TERM).get(key, ({}, {}))
        before, after = wanted[key]
        values = _followed(current, nodes[owners[key]], before, after)
        if key in absorbed and "text" in values and current["text"] != before["text"].strip():
            is_corrected = values.pop("text") == current["text"]
            if current["active"] and not (is_corrected or draft.reverts):
                draft.leave_out(SHORT_TERM, [key], str(_PARAPHRASE))
        return {name: value for name, value in values.items() if name not in written}

    draft.edit(SHORT_TERM, keys, [*TWINNED, "broken_anchor"], revise, across_pairs=True)


def _followed(twin: Values, node: Values, before: Values, after: Values) -> Values:
    """The twin's new values. Of a list it gains and loses only what the edit did."""
    values: Values = {}
    for name, value in after.items():
        if isinstance(value, list):
            went = added(node[name], added(value, before[name]))
            came = [each for each in added(before[name], value) if each in node[name]]
            kept = [each for each in twin[name] if each not in went]
            values[name] = kept + added(kept, came)
        elif node[name] == value:
            values[name] = value
    if "anchor_id" in values:
        values["broken_anchor"] = None
    return values


def absorbed_by(user_id: str, node_ids: Collection[Key]) -> dict[str, int]:
    """The entries that were promoted into these nodes, and have no node of their own."""
    links = TurnLink.objects.of_user(user_id).filter(node__in=list(node_ids))
    links = links.exclude(Exists(Node.objects.filter(source_key=OuterRef("short_term_key"))))
    return {k: pk for k, pk in links.values_list("short_term_key", "node") if codec.is_key(k)}


def _absorbed(user_id: str, edits: Edits) -> dict[str, int]:
    owners = absorbed_by(user_id, edits)
    restored = [key for key, pk in owners.items() if edits[pk][1].get("active")]
    for key in _retired_on_their_own(restored):
        owners.pop(key, None)
    return owners


def _retired_on_their_own(keys: Collection[str]) -> list[str]:
    """Restoring a node mustn't bring back an entry that a curator retired for itself."""
    items = Item.objects.filter(Item.STANDING, table=SHORT_TERM.name, row__in=keys)
    newest = items.filter(after__has_key="active").order_by("row", "-pk").distinct("row")
    return [key for key, is_copy in newest.values_list("row", "is_copy") if not is_copy]


def _summaries_follow(draft: Draft, edits: Edits, only_derived: bool = False) -> None:
    """With `only_derived`, a summary that wasn't made from the outgoing text stays."""
    reworded = {
        pk: before["text"]
        for pk, (before, after) in edits.items()
        if "text" in after and "summary" not in after
    }

    def revise(key: Key, current: Values) -> Values:
        if only_derived and current["summary"] != Note.summary_of(reworded[key]):
            return {}
        return {"summary": Note.summary_of(current["text"])}

    draft.edit(NOTES, reworded, ["text", "summary"], revise, across_pairs=True, missing_ok=True)


def _only(fields: Collection[str], edits: Edits) -> Edits:
    return {
        key: ({name: before[name] for name in names}, {name: after[name] for name in names})
        for key, (before, after) in edits.items()
        if (names := after.keys() & fields)
    }


@action(UPDATED)
def _repeat_on_copies(draft: Draft, change: Change) -> bool:
    """Whether Redis was there."""
    draft.limit = None
    _hashes_follow(draft, _only(TWINNED, change.edits_of(LONG_TERM.name)))
    _summaries_follow(draft, change.edits_of(NOTES.name))
    for follow in other_copies:
        follow(draft, change)
    return not draft.is_behind


@routine(_("Updating the copies of changed memories"), every=2)
def catch_up() -> bool:
    """For changes that were made while Redis was away, or by a release that knew no copies."""
    behind = Change.objects.filter(caught_up=False)
    change = behind.order_by("pk").first()
    if not change or settings.READ_ONLY or (settings.REDIS_URL and hashes.notice()):
        return False
    if not _repeat_on_copies(change.as_its_curator(), change).value and settings.REDIS_URL:
        return False
    behind.filter(pk=change.pk).update(caught_up=True)
    return True
