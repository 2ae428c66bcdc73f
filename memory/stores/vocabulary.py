"""A pair's themes, with every spelling in which they are stored."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from novaberg_admin import versions
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import Counted, latest
from novaberg_admin.carriers import Axis, Carrier, union
from novaberg_admin.database import fetch
from novaberg_admin.language.folding import fold, match_key


@dataclass(frozen=True, slots=True)
class Theme:
    spellings: tuple[str, ...]
    """The most common first."""
    counts: tuple[int, ...]
    uses: int
    """In active memories. It may lag behind in a large store."""
    folded: str

    @classmethod
    def of(cls, key: str, used: dict[str, int]) -> Self:
        ranked = sorted(used.items(), key=lambda use: (-use[1], use[0]))
        spellings, counts = zip(*ranked, strict=True)
        return cls(spellings, counts, sum(counts), fold(key))

    @property
    def name(self) -> str:
        return self.spellings[0]


class Vocabulary(dict[str, Theme]):
    """Themes by `match_key`."""

    def spelling(self, text: str) -> str:
        """How to store this theme, so that a hash's list of themes gives it back unchanged."""
        theme = self.get(match_key(text))
        return theme.name.strip() if theme and "," not in theme.name else text

    def spellings(self, text: str) -> list[str]:
        theme = self.get(match_key(text))
        return list({text, *(theme.spellings if theme else ())})


def vocabulary(access: Access) -> Vocabulary:
    """With every spelling stored now. Don't change it."""
    (themes, horizon), renewing = _counted(access)
    return _with_newer_spellings(access, themes, horizon) if renewing else themes


def last_vocabulary(access: Access) -> Vocabulary:
    """Quicker in a large store, where it may lack the themes of the last moments."""
    themes, _horizon = _counted(access).value
    return themes


def _counted(access: Access) -> Counted[tuple[Vocabulary, int]]:
    def count() -> tuple[Vocabulary, int]:
        horizon = versions.moment().horizon
        used = _uses(access, lambda carrier: "true")
        return Vocabulary({key: Theme.of(key, used[key]) for key in used}), horizon

    return latest(access.user_id, ("themes", access.key), count, versions.memories(), strict=True)


def _with_newer_spellings(access: Access, themes: Vocabulary, horizon: int) -> Vocabulary:
    def newer(carrier: Carrier) -> str:
        table = carrier.model._meta.db_table
        return f"id = ANY(ARRAY(SELECT id FROM {table} WHERE {versions.written_since(horizon)}))"

    widened = Vocabulary(themes)
    for key, used in _uses(access, newer).items():
        if known := themes.get(key):
            for spelling, number in zip(known.spellings, known.counts, strict=True):
                used[spelling] = max(used.get(spelling, 0), number)
        widened[key] = Theme.of(key, used)
    return widened


def _uses(access: Access, condition: Callable[[Carrier], str]) -> dict[str, dict[str, int]]:
    """By theme and spelling: how many active memories have it, which may be none."""

    def themes(carrier: Carrier, view: str) -> str | None:
        if not carrier.carries(Axis.THEME):
            return None
        return f"SELECT unnest(themes) theme, active FROM {view} WHERE {condition(carrier)}"

    uses: dict[str, dict[str, int]] = {}
    if rows := union(access, themes):
        sql = f"""SELECT theme, count(*) FILTER (WHERE active) FROM ({rows}) uses
            WHERE theme IS NOT NULL GROUP BY 1"""
        for spelling, number in fetch(sql, {}):
            if key := match_key(spelling):
                uses.setdefault(key, {})[spelling] = number
    return uses
