"""A finished draft becomes a change with its items."""

from collections import Counter

from novaberg_admin.database import insert_rows
from novaberg_admin.journal.draft import INSERT_BATCH, Draft
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.journal.tables import tables


def save(draft: Draft) -> Change:
    rows = {(item["character_id"], item["table"], item["row"]) for item in draft.items}
    tally = Counter((character, table) for character, table, _row in rows)
    change = Change.objects.create(
        user_id=draft.access.user_id,
        character_id=draft.access.character_id,
        actor=draft.access.actor,
        gesture=draft.access.gesture or None,
        action=draft.action,
        reverts=draft.reverts,
        first_id=(draft.reverts.first_id or draft.reverts.pk) if draft.reverts else None,
        is_undo=bool(draft.reverts and not draft.reverts.is_undo),
        characters=sorted({character for character, _table in tally}),
        tally=sorted([*where, number] for where, number in tally.items()),
        memories=draft.reverts.memories if draft.reverts else _count_memories(draft),
        caught_up=_caught_up(draft),
    )
    for item in draft.items:
        item["change_id"] = change.pk
        item["is_copy"] = (item["table"], item["row"]) in draft.copies
    for start in range(0, len(draft.items), INSERT_BATCH):
        insert_rows(Item, draft.items[start : start + INSERT_BATCH])
    return change


def _count_memories(draft: Draft) -> Counter[str]:
    characters = {}
    for item in draft.items:
        if tables[item["table"]].is_memory and not item["created"]:
            row = item["table"], item["row"]
            characters[draft.copies.get(row, row)] = item["character_id"]
    return Counter(characters.values())


def _caught_up(draft: Draft) -> bool | None:
    if draft.is_behind:
        return False
    # Its items may lack the copies, as those of the change that it reverts do.
    return True if draft.reverts and draft.reverts.caught_up is not None else None
