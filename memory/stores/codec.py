"""Between a short-term hash and a row of the projection. Any field may be absent or malformed."""

import math
import re
from collections.abc import Mapping
from datetime import UTC, datetime

from memory.stores.models import ShortTermEntry
from novaberg_admin.journal.values import Values

TEXT, ENTITIES, ANCHOR, THEMES = "inhalt", "entitaet_ids", "timeline_id", "themen"
OBSERVER, SALIENCE, WRITTEN = "beobachter", "salienz", "erstellt_am"
CURATED = [TEXT, ENTITIES, ANCHOR, THEMES]
# The script takes the first of these for the text.
FIELDS = [
    *CURATED,
    *(OBSERVER, SALIENCE, WRITTEN, "user_id", "character_id", "emotion", "arousal", "turn_id"),
]
STORED_IN = {
    "text": TEXT,
    "entity_ids": ENTITIES,
    "themes": THEMES,
    "anchor_id": ANCHOR,
    "broken_anchor": ANCHOR,
}
LONGEST_INDEXED = 300
"""In characters. An entry of a PostgreSQL index holds some 2,700 bytes."""
_KEY = re.compile(r"kzg:.*:[0-9]{1,18}", re.DOTALL)
_LATEST = ShortTermEntry.NEVER.timestamp()

Stored = Mapping[str, bytes | None]
"""A hash's fields. None stands for one that is absent."""


def key_of(user_id: str, character_id: str, number: int) -> str:
    return f"kzg:{user_id}:{character_id}:{number}"


def is_key(text: str) -> bool:
    return bool(_KEY.fullmatch(text))


def decode(key: str, stored: Stored, expiry_ms: int) -> Values:
    fields = {name: _text(value) for name, value in stored.items() if value is not None}
    number = int(key.rpartition(":")[2])
    user_id, character_id = _pair(key, fields)
    anchor = _id(fields.get(ANCHOR, ""))
    entities = map(_id, fields.get(ENTITIES, "").split(","))
    themes = list(filter(None, map(_theme, fields.get(THEMES, "").split(","))))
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
        "turn_id": fields.get("turn_id", "")[:LONGEST_INDEXED],
        "entity_ids": [entity for entity in entities if entity is not None],
        "themes": themes,
        "anchor_id": anchor,
        "broken_anchor": fields.get(ANCHOR) if anchor is None else None,
        "has_entity_field": ENTITIES in fields,
        "has_theme_field": THEMES in fields,
        "flaw": _flaw(stored, fields, themes),
    }


def encode(values: Values, stored: Stored) -> dict[str, bytes | None]:
    """The hash's fields for the values given. A theme that it has already keeps its bytes."""
    fields: dict[str, bytes | None] = {}
    if "text" in values:
        fields[TEXT] = values["text"].encode()
    if "entity_ids" in values:
        fields[ENTITIES] = ",".join(map(str, values["entity_ids"])).encode()
    if "themes" in values:
        held = {_theme(_text(part)): part.strip() for part in (stored[THEMES] or b"").split(b",")}
        fields[THEMES] = b", ".join(held.get(theme, theme.encode()) for theme in values["themes"])
    if "anchor_id" in values or "broken_anchor" in values:
        anchor = values.get("anchor_id")
        anchor = values.get("broken_anchor") if anchor is None else anchor
        fields[ANCHOR] = None if anchor is None else str(anchor).encode()
    return fields


def raw_values(row: Values, stored: Stored) -> Values:
    """The fields that `encode` would spell otherwise, such as `7,abc` or an absent one, in hex."""
    regular = encode(row, {THEMES: None})
    return {
        name: None if (value := stored[field]) is None else value.hex()
        for name, field in STORED_IN.items()
        if stored[field] != regular[field]
    }


def encode_raw(raw: Values) -> dict[str, bytes | None]:
    return {
        STORED_IN[name]: None if value is None else bytes.fromhex(value)
        for name, value in raw.items()
    }


def _text(value: bytes) -> str:
    return value.decode(errors="replace").replace("\0", "")


def _theme(text: str) -> str:
    theme = text.strip()
    return theme if len(theme) <= LONGEST_INDEXED else f"{theme[:LONGEST_INDEXED]}…"


def _flaw(stored: Stored, fields: dict[str, str], themes: list[str]) -> str:
    if any(text.encode() != stored[name] for name, text in fields.items()):
        return "encoding"
    return "theme" if any(len(theme) > LONGEST_INDEXED for theme in themes) else ""


def _pair(key: str, fields: dict[str, str]) -> tuple[str, str]:
    """The hash's own pair, else that of an unambiguous key that agrees with it, else nobody."""
    own = fields.get("user_id", ""), fields.get("character_id", "")
    if all(0 < len(name) <= LONGEST_INDEXED for name in own):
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
