"""Between a short-term hash and a row of the projection. Any field may be absent or malformed."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime

from memory.stores.models import ShortTermEntry
from novaberg_admin.journal.values import Values

TEXT, ENTITIES, ANCHOR, THEMES = "inhalt", "entitaet_ids", "timeline_id", "themen"
OBSERVER, SALIENCE, WRITTEN = "beobachter", "salienz", "erstellt_am"
MAGNETS = [ENTITIES, ANCHOR, THEMES]
# The script takes the first of these for the text.
FIELDS = [
    *(TEXT, *MAGNETS, OBSERVER, SALIENCE, WRITTEN),
    *("user_id", "character_id", "emotion", "arousal", "turn_id"),
]
_LATEST = ShortTermEntry.NEVER.timestamp()


def key_of(user_id: str, character_id: str, number: int) -> str:
    return f"kzg:{user_id}:{character_id}:{number}"


def is_key(text: str) -> bool:
    return bool(re.fullmatch(r"kzg:.*:[0-9]{1,18}", text, re.DOTALL))


def decode(key: str, values: Sequence[bytes | None], expiry_ms: int) -> Values:
    fields = {
        name: value.decode(errors="replace").replace("\0", "")
        for name, value in zip(FIELDS, values, strict=True)
        if value is not None
    }
    number = int(key.rpartition(":")[2])
    user_id, character_id = _pair(key, fields)
    anchor = _id(fields.get(ANCHOR, ""))
    entities = map(_id, fields.get(ENTITIES, "").split(","))
    themes = map(str.strip, fields.get(THEMES, "").split(","))
    return {
        "key": key,
        "id": number,
        "user_id": user_id,
        "character_id": character_id,
        "expires_at": _moment(expiry_ms / 1000 if expiry_ms >= 0 else _LATEST),
        "written_at": _moment(_number(fields.get(WRITTEN, "")) or number / 1000),
        "text": fields.get(TEXT, "").strip(),
        "observer": fields.get(OBSERVER, ""),
        "emotion": fields.get("emotion", ""),
        "arousal": _number(fields.get("arousal", "")),
        "salience": _number(fields.get(SALIENCE, "")),
        "turn_id": fields.get("turn_id", ""),
        "entity_ids": [entity for entity in entities if entity is not None],
        "themes": list(filter(None, themes)),
        "anchor_id": anchor,
        "broken_anchor": fields.get(ANCHOR) if anchor is None else None,
        "has_entity_field": ENTITIES in fields,
        "has_theme_field": THEMES in fields,
    }


def encode(values: Values) -> dict[str, str | None]:
    """The hash's fields for the values given. None deletes a field."""
    fields: dict[str, str | None] = {}
    if "entity_ids" in values:
        fields[ENTITIES] = ",".join(map(str, values["entity_ids"]))
    if "themes" in values:
        fields[THEMES] = ", ".join(values["themes"])
    if "anchor_id" in values or "broken_anchor" in values:
        anchor = values.get("anchor_id")
        fields[ANCHOR] = values.get("broken_anchor") if anchor is None else str(anchor)
    return fields


def _pair(key: str, fields: dict[str, str]) -> tuple[str, str]:
    """The hash's own pair, else that of an unambiguous key that agrees with it, else nobody."""
    own = fields.get("user_id", ""), fields.get("character_id", "")
    if all(own):
        return own
    parts = key.split(":")
    if len(parts) == 4 and own[0] in ("", parts[1]) and own[1] in ("", parts[2]):
        return parts[1], parts[2]
    return "", ""


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _id(text: str) -> int | None:
    number = _number(text)
    return (
        int(number) if number is not None and number.is_integer() and abs(number) < 2**31 else None
    )


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(min(max(seconds, 0), _LATEST), UTC)
