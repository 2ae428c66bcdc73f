"""A pair's themes, with every spelling in which they are stored."""

from collections import Counter
from dataclasses import dataclass

from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.carriers import Axis, Carrier, last_ids, union
from novaberg_admin.database import fetch
from novaberg_admin.journal.models import Change, Item, characters_seen
from novaberg_admin.text import fold, theme_key


@dataclass(frozen=True, slots=True)
class Theme:
    spellings: tuple[str, ...]
    """The most common first."""
    uses: int
    """In active memories. It may lag behind in a large store."""
    folded: str

    @property
    def name(self) -> str:
        return self.spellings[0]


class Vocabulary(dict[str, Theme]):
    """Themes by `theme_key`."""

    def spelling(self, text: str) -> str:
        """How to store this theme."""
        theme = self.get(theme_key(text))
        return theme.name if theme else text

    def spellings(self, text: str) -> list[str]:
        theme = self.get(theme_key(text))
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
    for spelling in _added_since(access, census):
        known = themes.get(key := theme_key(spelling))
        if key and not (known and spelling in known.spellings):
            themes = Vocabulary(themes) if themes is census.themes else themes
            spellings = (*known.spellings, spelling) if known else (spelling,)
            themes[key] = Theme(spellings, known.uses if known else 1, fold(key))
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
            counts.setdefault(theme_key(spelling), Counter())[spelling] = number
    themes = {
        key: Theme(tuple(spelling for spelling, _n in used.most_common()), used.total(), fold(key))
        for key, used in counts.items()
        if key
    }
    return _Census(Vocabulary(themes), highest, last_change)


def _added_since(access: Access, census: _Census) -> list[str]:
    def newer(carrier: Carrier, view: str) -> str | None:
        last = census.last_ids.get(carrier.name) if carrier.carries(Axis.THEME) else None
        return None if last is None else f"SELECT unnest(themes) FROM {view} WHERE id > {last}"

    bound = f"""SELECT jsonb_array_elements_text(after -> 'themes')
        FROM {Item._meta.db_table} i JOIN {Change._meta.db_table} c ON c.id = change_id
        WHERE change_id > %(change)s AND user_id = %(user)s AND i.character_id = ANY(%(seen)s)"""
    sql = " UNION ".join(filter(None, [union(access, newer), bound]))
    params = {"change": census.last_change, "user": access.user_id, "seen": characters_seen(access)}
    return [spelling for (spelling,) in fetch(sql, params) if spelling]
