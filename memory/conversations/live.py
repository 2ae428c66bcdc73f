"""The running conversation, which Novaberg keeps in a Redis list."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson
import redis

from memory.conversations.turns import MALFORMED, ROLES, Turn, record
from memory.stores import hashes
from memory.stores.emotion_constants import as_number
from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import known_pairs
from novaberg_admin.errors import Unavailable

MOST_ITEMS = 1000
LATEST_SECONDS = 2**35


def turns(access: Access, role: str) -> list[Turn]:
    """Oldest first. An item whose role can't be told is malformed for both."""
    key = _key(access.user_id, access.character_id)
    if _is_ambiguous(access, key):
        return []
    with hashes.connected() as client:
        try:
            items: Any = client.lrange(key, -MOST_ITEMS, -1)
        except redis.ResponseError:
            return [Turn(0, None, MALFORMED)]
    found = [_turn(place, item, role) for place, item in enumerate(items)]
    return [turn for turn in found if turn]


def is_running(access: Access, role: str) -> bool:
    with suppress(Unavailable):
        return bool(turns(access, role))
    return False


def _key(user_id: str, character_id: str) -> str:
    return f"session:{user_id}:{character_id}:turns"


def _is_ambiguous(access: Access, key: str) -> bool:
    """With a colon in an id, two pairs can spell the same key. Then it is neither's."""
    own = access.user_id, access.character_id
    return ":" in "".join(own) and any(_key(*p) == key and p != own for p in known_pairs())


def _turn(place: int, item: bytes, role: str) -> Turn | None:
    try:
        fields = orjson.loads(item)
    except orjson.JSONDecodeError:
        fields = None
    if not isinstance(fields, dict) or fields.get("rolle") not in ROLES:
        return Turn(place, None, MALFORMED)
    if fields["rolle"] != role:
        return None
    seconds, text = as_number(fields.get("zeit")) or 0, fields.get("inhalt")
    at = datetime.fromtimestamp(seconds, UTC) if 0 < seconds < LATEST_SECONDS else None
    return Turn(place, at, record(fields, "sprach_stil"), text if isinstance(text, str) else "")
