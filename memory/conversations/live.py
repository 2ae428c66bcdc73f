"""The running conversation, which Novaberg keeps in a Redis list with an item for each role."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import orjson
import redis

from memory.conversations.turns import Turn
from memory.conversations.utterances import MALFORMED, ROLES, USER, Utterance, record
from memory.stores import hashes
from memory.stores.constants import as_number
from memory.stores.models import LogRow
from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import known_pairs
from novaberg_admin.errors import Unavailable

MOST_ITEMS = 1000
LATEST_SECONDS = 2**35
LOGGING_DELAY = timedelta(minutes=30)

Item = dict[str, Any]


def utterances(access: Access, role: str) -> list[Utterance]:
    """Oldest first. An item whose role can't be told is malformed for both."""
    found = []
    for place, item in enumerate(_items(access)):
        if item is None:
            found.append(Utterance(place, None, MALFORMED))
        elif item["rolle"] == role:
            found.append(Utterance(place, _time(item), record(item, "sprach_stil"), _text(item)))
    return found


def is_running(access: Access, role: str) -> bool:
    with suppress(Unavailable):
        return bool(utterances(access, role))
    return False


def turns(access: Access) -> list[Turn]:
    """The items paired up, oldest first. None while Redis is away, as the log has the rest."""
    found: list[Turn] = []
    with suppress(Unavailable):
        for item in filter(None, _items(access)):
            at, text = _time(item), _text(item)
            is_impulse = item.get("herkunft") == LogRow.OWN_IMPULSE
            if item["rolle"] == USER:
                if not is_impulse:
                    found.append(Turn(None, "", at, text, ""))
            elif found and not found[-1].response and not is_impulse:
                found[-1] = found[-1]._replace(response=text)
            else:
                found.append(Turn(None, "", at, "", text, is_impulse))
    return found


def twin_of(turn: Turn, logged: Iterable[Turn]) -> Turn | None:
    """A live turn has no id, so its row in the log is found by its words and its time."""

    def distance(other: Turn) -> timedelta:
        return abs(other.at - turn.at) if other.at and turn.at else timedelta()

    def agreement(other: Turn) -> int:
        sides = (turn.prompt, other.prompt), (turn.response, other.response)
        return sum(own.strip() == theirs.strip() != "" for own, theirs in sides)

    alike = [other for other in logged if agreement(other) and distance(other) <= LOGGING_DELAY]
    return min(alike, key=lambda other: (-agreement(other), distance(other)), default=None)


def unlogged(running: Iterable[Turn], logged: Iterable[Turn]) -> list[Turn]:
    """The live turns that the log doesn't have. A row stands for one of them at most."""
    unclaimed, found = list(logged), []
    for turn in running:
        if twin := twin_of(turn, unclaimed):
            unclaimed.remove(twin)
        else:
            found.append(turn)
    return found


def _items(access: Access) -> list[Item | None]:
    """None stands for one that is malformed."""
    key = _key(access.user_id, access.character_id)
    if _is_ambiguous(access, key):
        return []
    with hashes.connected() as client:
        try:
            items: Any = client.lrange(key, -MOST_ITEMS, -1)
        except redis.ResponseError as error:
            if "WRONGTYPE" not in str(error):
                raise
            return [None]
    return list(map(_parsed, items))


def _key(user_id: str, character_id: str) -> str:
    return f"session:{user_id}:{character_id}:turns"


def _is_ambiguous(access: Access, key: str) -> bool:
    """With a colon in an id, two pairs can spell the same key. Then it is neither's."""
    own = access.user_id, access.character_id
    return ":" in "".join(own) and any(_key(*p) == key and p != own for p in known_pairs())


def _parsed(stored: bytes) -> Item | None:
    with suppress(orjson.JSONDecodeError):
        item = orjson.loads(stored)
        if isinstance(item, dict) and item.get("rolle") in ROLES:
            return item
    return None


def _time(item: Item) -> datetime | None:
    seconds = as_number(item.get("zeit")) or 0
    return datetime.fromtimestamp(seconds, UTC) if 0 < seconds < LATEST_SECONDS else None


def _text(item: Item) -> str:
    return text if isinstance(text := item.get("inhalt"), str) else ""
