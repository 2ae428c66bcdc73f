"""Renaming, merging and removing themes in all of a pair's stores, retired rows included."""

from collections.abc import Collection
from typing import Any

from django.db.models import Func, QuerySet, TextField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.binding.magnets import checked_theme
from memory.entities.magnets import replaced
from memory.stores.declared import SHORT_TERM
from memory.stores.vocabulary import vocabulary
from novaberg_admin.carriers import Axis, carriers
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Key
from novaberg_admin.journal.values import Values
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


def _keys(themes: Collection[str], field: str) -> set[str]:
    if not (keys := set(map(match_key, themes)) - {""}):
        raise Invalid(_("Name at least one theme."), field=field)
    return keys


def _replace(draft: Draft, keys: set[str], target: str | None) -> None:
    SHORT_TERM.catch_up(draft)
    stores = {c: c.model.objects.of(draft.access) for c in carriers() if c.accepts(Axis.THEME)}
    stored = {theme for rows in stores.values() for theme in _spellings(rows) if theme}
    target_key = target and match_key(target)
    alike = {
        theme: key for theme in stored if (key := match_key(theme)) in keys or key == target_key
    }
    sources = [theme for theme, key in alike.items() if key in keys]

    def revise(key: Key, current: Values) -> Values:
        return {"themes": replaced(current["themes"], alike, target)}

    for carrier, rows in stores.items():
        found = list(rows.filter(themes__overlap=sources).values_list("pk", flat=True))
        draft.edit(carrier, found, ["themes"], revise, missing_ok=True)


def _spellings(rows: QuerySet[Any]) -> QuerySet[Any, str]:
    """Read afresh: the vocabulary may lag, and leaves out rows that aren't listed."""
    each = Func("themes", function="unnest", output_field=TextField())
    return rows.values_list(each, flat=True).distinct()
