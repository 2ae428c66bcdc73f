"""A pair's clusters of near-duplicate themes, which a curator approves one by one."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from memory.query.facets import facet
from memory.query.filters import Filters
from memory.world.tables import DISTINCT_THEMES
from memory.world.themes import likeness
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.language.folding import match_key

LONGEST_IN_CURSOR = 500


class Used(NamedTuple):
    name: str
    memories: int

    @property
    def place(self) -> tuple[int, str]:
        """In a list, the most used first."""
        return -self.memories, self.name[:LONGEST_IN_CURSOR]


class Cluster(NamedTuple):
    themes: list[Used]
    """The most used first."""

    @property
    def place(self) -> tuple[int, str]:
        return Used(self.themes[0].name, sum(theme.memories for theme in self.themes)).place


def clusters(access: Access) -> list[Cluster]:
    """One that was kept apart comes back when it gains a member."""

    def find() -> list[Cluster]:
        uses, apart = facet(access, Filters(), "themes"), KeptApart(access)
        found = (group for group in likeness.clusters(uses) if not apart.covers(group))
        return [Cluster([Used(theme, uses[theme]) for theme in group]) for group in found]

    return remember(access.user_id, ("clusters", access.key), find)


class KeptApart:
    def __init__(self, access: Access) -> None:
        self.groups: dict[str, set[int]] = defaultdict(set)
        for number, keys in enumerate(DISTINCT_THEMES.subjects(access)):
            for key in keys:
                self.groups[key].add(number)

    def covers(self, themes: Collection[str]) -> bool:
        return bool(set.intersection(*(self.groups[match_key(theme)] for theme in themes)))
