"""Field values as the journal keeps them, and how an edit carries over to a row that moved on."""

from collections.abc import Mapping
from typing import Any

from novaberg_admin.times import plain

Key = Any
Values = dict[str, Any]
Edits = Mapping[Key, tuple[Values, Values]]
"""Before and after, by row."""
Claims = set[tuple[str, Any]]
"""Each is a field with None, or a list's field with one of its values."""


def added(before: list[Any], after: list[Any]) -> list[Any]:
    return [value for value in dict.fromkeys(after) if value not in before]


def replay(current: Any, before: Any, after: Any) -> Any:
    """What `current` becomes under the edit from `before` to `after`.

    A list gains and loses just the edit's values. Anything else that has moved on stays.
    """
    if plain(current) == before:
        return after
    if not isinstance(before, list):
        return current
    removed = added(after, before)
    kept = [value for value in current if value not in removed]
    return kept + added(kept, added(before, after))


def replay_all(current: Mapping[str, Any], before: Values, after: Values) -> Values:
    return {name: replay(current[name], before[name], after[name]) for name in after}


def touched(before: Values, after: Values) -> Claims:
    """What an edit altered: whole fields, but of a list only the values that came or went."""
    claims: Claims = set()
    for name, value in after.items():
        if isinstance(value, list):
            claims |= {(name, element) for element in set(value) ^ set(before[name])}
        else:
            claims.add((name, None))
    return claims
