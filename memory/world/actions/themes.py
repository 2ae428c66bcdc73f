"""Renaming, merging and removing themes in all of a pair's stores, retired rows included."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Func, QuerySet, TextField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.binding.actions import checked_theme
from memory.entities.magnets import gather, replaced
from memory.stores.vocabulary import vocabulary
from memory.world.tables import DISTINCT_THEMES
from memory.world.themes.clusters import KeptApart
from novaberg_admin.carriers import Axis, Carrier, carriers
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Key, Values
from novaberg_admin.language.folding import match_key


@action(gettext_noop("Renamed or merged themes"))
def merge_themes(draft: Draft, sources: Collection[str], target: str) -> str:
    """Gives the target as stored: in its commonest spelling, or as typed if it is a source."""
    keys, target = _keys(sources, "sources"), checked_theme(target, "target")
    if match_key(target) not in keys:
        themes = vocabulary(draft.access)
        if (known := themes.get(match_key(target))) and known.uses:
            target = themes.spelling(target)
    _replace(draft, keys, target)
    return target


@action(gettext_noop("Removed themes"))
def remove_themes(draft: Draft, themes: Collection[str]) -> None:
    _replace(draft, _keys(themes, "themes"), None)


@action(gettext_noop("Kept themes apart"))
def keep_apart(draft: Draft, themes: Collection[str]) -> None:
    keys = sorted(_keys(themes, "themes"))
    if len(keys) < 2:
        raise Invalid(_("Name at least two different themes."), field="themes")
    if not KeptApart(draft.access).covers(keys):
        DISTINCT_THEMES.dismiss(draft, [keys])


def _keys(themes: Collection[str], field: str) -> set[str]:
    if not (keys := set(map(match_key, themes)) - {""}):
        raise Invalid(_("Name at least one theme."), field=field)
    return keys


def _replace(draft: Draft, keys: set[str], target: str | None) -> None:
    absorbed = {*keys, match_key(target)} if target else keys

    def rows_of(carrier: Carrier) -> QuerySet[Any]:
        """Spellings are read afresh: the vocabulary may lag, and knows only listed rows."""
        rows = carrier.model.objects.of(draft.access)
        each = Func("themes", function="unnest", output_field=TextField())
        stored = rows.values_list(each, flat=True).distinct()
        return rows.filter(themes__overlap=_spellings(stored, keys))

    def revise(key: Key, current: Values) -> Values:
        themes = current["themes"]
        return {"themes": replaced(themes, _spellings(themes, absorbed), target)}

    stores = [carrier for carrier in carriers() if carrier.accepts(Axis.THEME)]
    for carrier, found in gather(draft, stores, rows_of).items():
        draft.edit(carrier, found, ["themes"], revise, missing_ok=True)


def _spellings(themes: Iterable[str | None], keys: set[str]) -> list[str]:
    return [theme for theme in themes if theme and match_key(theme) in keys]
