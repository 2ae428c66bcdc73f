"""Which pairs there are. Novaberg has no table of them, so we look at whose rows exist."""

from typing import NamedTuple

from django.apps import apps
from django.db.models import Index

from novaberg_admin.cache import remember
from novaberg_admin.database import fetch
from novaberg_admin.scope import Scoped


class Pair(NamedTuple):
    user_id: str
    character_id: str


def known_pairs() -> list[Pair]:
    return remember("", "pairs", _find_pairs)


def characters_of(user_id: str) -> set[str]:
    return {pair.character_id for pair in known_pairs() if pair.user_id == user_id}


def _find_pairs() -> list[Pair]:
    scoped = [model for model in apps.get_models() if issubclass(model, Scoped)]
    walks = [_walk(model) for model in scoped if model.has("character_id")]
    return sorted(Pair(*row) for row in fetch(" UNION ".join(filter(None, walks))) if all(row))


def _walk(model: type[Scoped]) -> str | None:
    """Hop from pair to pair along the table's index, which takes the same time at any size."""
    index = next((index for index in model._meta.indexes if _starts_with_pair(index)), None)
    if index is None:
        return None
    indexed = model.fields()["active"].column if index.condition else "true"
    rows = f"SELECT user_id, character_id FROM {model._meta.db_table} WHERE {indexed}"
    first = "ORDER BY user_id, character_id LIMIT 1"
    after = "(user_id, character_id) > (p.user_id, p.character_id)"
    return f"""(
        WITH RECURSIVE p AS (
            ({rows} {first}) UNION ALL SELECT n.* FROM p, LATERAL ({rows} AND {after} {first}) n
        ) SELECT * FROM p
    )"""


def _starts_with_pair(index: Index) -> bool:
    names = index.fields or [getattr(part, "name", "") for part in index.expressions]
    return names[:2] == ["user_id", "character_id"]
