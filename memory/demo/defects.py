"""The defects that real stores collect, planted in the demo's first pair."""

from datetime import time, timedelta
from typing import Any

from memory.demo.mind import MOST_REINFORCED, Memory, Mind
from memory.demo.records import add_knowledge, days_ago
from memory.demo.story import read
from memory.stores import codec
from timeline import types
from timeline.periods import Period, on_clock

PLANTED = {
    "dangling-entities": 3,  # a missing id, a retired entity, another user's
    "repeated-entities": 2,
    "stale-anchors": 3,  # on an entry that was moved twice
    "lost-anchors": 3,  # on a retired entry, a missing one, another pair's
    "timeline-flags": 2,  # a birthday that is busy, an unknown type
    "anchor-reminders": 2,
    "anchor-themes": 3,
    "broken-short-term": 3,  # no text, no expiry, an empty anchor field
    # By history.py:
    "impossible-times": 1,
    "returned-aliases": 1,
    "lost-bindings": 1,
    "returned-retired": 1,
    "rebound-objects": 1,
    "stale-edges": 3,
}
"""How many rows each health check should find. The pairs of duplicates are in `TEXTS`."""

TEXTS = read("defects")
MISSING_ID = 2_000_000_000


def plant(mind: Mind, sibling: Mind, stranger: Mind) -> None:
    """`sibling` is the same user's other character, and `stranger` another user's."""
    _plant_entities(mind, stranger)
    _plant_anchors(mind, sibling)
    _plant_timeline(mind)
    _plant_broken_hashes(mind)
    loose = Memory(TEXTS["memories"]["loose"], days_ago(mind, 30), frequency=MOST_REINFORCED + 10)
    mind.keep(loose, short=False, long=True)


def _keep(mind: Mind, text: str, age: int, **magnets: Any) -> str:
    memory = Memory(text, days_ago(mind, age), themes=["Alltag"], **magnets)
    return mind.keep(memory, short=age < 7, long=age >= 7)


def _day(mind: Mind, days_ahead: int) -> Period:
    return Period.checked(mind.story.today + timedelta(days_ahead), "day")


def _plant_entities(mind: Mind, stranger: Mind) -> None:
    texts, cast = TEXTS["memories"], mind.cast
    retired = cast.create(TEXTS["titles"]["retired_entity"], active=False, invalid_at=mind.now)
    _keep(mind, texts["missing_entity"], 280, entity_ids=[MISSING_ID])
    _keep(mind, texts["retired_entity"], 235, entity_ids=[retired, cast["Lastenrad"]])
    _keep(mind, texts["foreign_entity"], 4, entity_ids=[stranger.cast["Maya"]])
    _keep(mind, texts["repeated_long"], 33, entity_ids=[cast["Anna"]] * 2)
    _keep(mind, texts["repeated_short"], 3, entity_ids=[cast["Bruno"], cast["Lena"], cast["Bruno"]])
    for number, (name, _original, text) in enumerate(TEXTS["duplicates"]):
        _keep(mind, text, 5 + 11 * number, entity_ids=[cast.create(name)])


def _plant_anchors(mind: Mind, sibling: Mind) -> None:
    texts, titles, add = TEXTS["memories"], TEXTS["titles"], mind.calendar.add
    starts = [on_clock(_day(mind, ahead).first_day, time(8, 30)) for ahead in (-14, -7, 14)]
    first, second, current = (
        add(types.APPOINTMENT, titles["moved"], Period.checked(start, "minute")) for start in starts
    )
    first.update(active=False, successor_id=second["id"])
    second.update(active=False, successor_id=current["id"])
    _keep(mind, texts["stale_first"], 35, anchor_id=first["id"])
    _keep(mind, texts["stale_second"], 16, anchor_id=second["id"])
    _keep(mind, texts["stale_short"], 6, anchor_id=second["id"])

    cancelled = add(types.APPOINTMENT, titles["retired"], _day(mind, -26), active=False)
    _keep(mind, texts["lost_retired"], 45, anchor_id=cancelled["id"])
    _keep(mind, texts["lost_foreign"], 19, anchor_id=sibling.calendar.events["lesung"])
    title = titles["lost_knowledge"]
    add_knowledge(mind, "Reise", title, f"{title}.", days_ago(mind, 50))["anchor_id"] = MISSING_ID


def _plant_timeline(mind: Mind) -> None:
    calendar, titles = mind.calendar, TEXTS["titles"]
    calendar.add(types.BIRTHDAY, titles["contradicting"], _day(mind, -140), binding=True)
    calendar.add(types.EVENT, titles["unknown_type"], _day(mind, 33), type="urlaub")
    # Earlier than any of the story's days, so that none of its anchors has the same date.
    for number in range(PLANTED["anchor-reminders"]):
        calendar.add_anchor(_day(mind, -400 - number), follow_up_at=calendar.morning(number + 1))
    for number in range(PLANTED["anchor-themes"]):
        calendar.add_anchor(_day(mind, -410 - number), themes=[types.ANCHOR])


def _plant_broken_hashes(mind: Mind) -> None:
    texts, redis = TEXTS["memories"], mind.bulk.redis
    redis.hdel(_keep(mind, "", 5), codec.TEXT)
    redis.persist(_keep(mind, texts["no_expiry"], 6))
    redis.hset(_keep(mind, texts["empty_anchor"], 2), codec.ANCHOR, "")
