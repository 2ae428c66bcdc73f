"""A pair's themes, with every spelling in which they are stored."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.carriers import Axis, Carrier, last_ids, union
from novaberg_admin.database import fetch
from novaberg_admin.journal.models import Change, Item, characters_seen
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
    def of(cls, key: str, used: Counter[str]) -> Self:
        spellings, counts = zip(*used.most_common(), strict=True)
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


@dataclass(frozen=True)
class _Census:
    themes: Vocabulary
    last_ids: dict[str, int]
    last_change: int


def vocabulary(access: Access) -> Vocabulary:
    """Never without a spelling that was added since the last full count. Don't change it."""
    census = remember(access.user_id, ("themes", access.key), lambda: _count(access), lazy=True)
    themes = census.themes
    for key, changes in _changes_since(access, census).items():
        known = themes.get(key)
        used = Counter(dict(zip(known.spellings, known.counts, strict=True)) if known else {})
        used.update(changes)
        theme = Theme.of(key, used)
        # The journal counts twins and retired rows too, so it can't tell that a theme is gone.
        uses = max(theme.uses, known.uses if known else 1)
        if not (known and known.uses and known.spellings == theme.spellings):
            themes = Vocabulary(themes) if themes is census.themes else themes
            themes[key] = replace(theme, uses=uses)
    return themes


def _count(access: Access) -> _Census:
    last_change = Change.last_of(access.user_id)
    highest = last_ids()

    def uses(carrier: Carrier, view: str) -> str | None:
        themed = carrier.carries(Axis.THEME)
        return f"SELECT unnest(themes) theme, active FROM {view}" if themed else None

    counts: dict[str, Counter[str]] = {}
    if rows := union(access, uses):
        sql = f"""SELECT theme, count(*) FILTER (WHERE active) FROM ({rows}) uses
            WHERE theme IS NOT NULL GROUP BY 1"""
        for spelling, number in sorted(fetch(sql, {})):
            counts.setdefault(match_key(spelling), Counter())[spelling] = number
    themes = {key: Theme.of(key, used) for key, used in counts.items() if key}
    return _Census(Vocabulary(themes), highest, last_change)


def _changes_since(access: Access, census: _Census) -> dict[str, Counter[str]]:
    """By theme and spelling: what our changes gave and took. Novaberg's new rows count as 0."""

    def newer(carrier: Carrier, view: str) -> str | None:
        last = census.last_ids.get(carrier.name) if carrier.carries(Axis.THEME) else None
        return None if last is None else f"SELECT unnest(themes), 0 FROM {view} WHERE id > {last}"

    bound = f"""SELECT jsonb_array_elements_text(side -> 'themes'), sign
        FROM {Item._meta.db_table} i JOIN {Change._meta.db_table} c ON c.id = change_id,
        LATERAL (VALUES (after, 1), (before, -1)) sides(side, sign)
        WHERE change_id > %(change)s AND user_id = %(user)s AND i.character_id = ANY(%(seen)s)"""
    rows = " UNION ALL ".join(filter(None, [union(access, newer), bound]))
    sql = f"SELECT theme, sum(n) FROM ({rows}) u(theme, n) WHERE theme IS NOT NULL GROUP BY 1"
    params = {"change": census.last_change, "user": access.user_id, "seen": characters_seen(access)}
    changes: dict[str, Counter[str]] = {}
    for spelling, number in sorted(fetch(sql, params)):
        if key := match_key(spelling):
            changes.setdefault(key, Counter())[spelling] = number
    return changes
