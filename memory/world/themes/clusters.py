"""A pair's clusters of near-duplicate themes, which a curator approves one by one."""

from collections import defaultdict
from collections.abc import Collection

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.query.facets import facets
from memory.query.filters import Filters
from memory.world.models import DistinctThemes
from memory.world.tables import DISTINCT_THEMES
from memory.world.themes import likeness
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.language.folding import match_key

Cluster = list[tuple[str, int]]
"""Themes with the number of their memories, the most used first."""


def clusters(access: Access) -> list[Cluster]:
    """One that was kept apart comes back when it gains a member."""

    def find() -> list[Cluster]:
        uses, apart = facets(access, Filters()).themes, _KeptApart(access)
        found = (group for group in likeness.clusters(uses) if not apart.covers(group))
        return [[(theme, uses[theme]) for theme in group] for group in found]

    return remember(access.user_id, ("clusters", access.key), find)


@action(gettext_noop("Kept themes apart"))
def keep_apart(draft: Draft, themes: Collection[str]) -> None:
    keys = sorted(set(map(match_key, themes)))
    if len(keys) < 2:
        raise Invalid(_("Name at least two different themes."), field="themes")
    if not _KeptApart(draft.access).covers(keys):
        draft.insert(DISTINCT_THEMES, [DistinctThemes(names=keys)])


class _KeptApart:
    def __init__(self, access: Access) -> None:
        self.marks: dict[str, set[int]] = defaultdict(set)
        for mark in DistinctThemes.objects.of(access).filter(active=True):
            for key in mark.names:
                self.marks[key].add(mark.pk)

    def covers(self, themes: Collection[str]) -> bool:
        return bool(set.intersection(*(self.marks[match_key(theme)] for theme in themes)))
