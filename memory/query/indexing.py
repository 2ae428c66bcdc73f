"""Keeping the search index. A search is right however far this lags behind, only slower."""

from functools import partial

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from memory.query.models import Words
from memory.query.shortlist import horizons, mark, set_horizon
from memory.query.terms import terms
from memory.stores.declared import SHORT_TERM
from novaberg_admin import versions
from novaberg_admin.carriers import Carrier, carriers
from novaberg_admin.database import fetch, insert_rows, patiently
from novaberg_admin.jobs.routines import routine

BATCH = 500
WORDS = Words._meta.db_table

_indexed_at: dict[str, versions.Version] = {}


@routine(_("Indexing words for the search"), every=5)
def index_words() -> None:
    stores, moment, known = carriers(), versions.moment(), horizons()
    current = moment.versions([carrier.model for carrier in stores])
    for carrier, version in zip(stores, current, strict=True):
        if carrier.name not in known or _indexed_at.get(carrier.name) != version:
            _catch_up(carrier, known.get(carrier.name))
            _indexed_at[carrier.name] = version


def _catch_up(carrier: Carrier, horizon: int | None) -> None:
    started = versions.moment().horizon
    table, key, text = _source(carrier)
    name = f"'{carrier.name}:' || {key}"
    newer = "true" if horizon is None else versions.written_since(horizon)
    # A subquery for each row, as a join would read all of the index for a few newer rows.
    outdated = fetch(
        f"""SELECT {key} FROM {table} s WHERE {newer} AND hashtextextended({text}, 0)
        IS DISTINCT FROM (SELECT digest FROM {WORDS} w WHERE w.name = {name})"""
    )
    for start in range(0, len(outdated), BATCH):
        keys = [each for (each,) in outdated[start : start + BATCH]]
        patiently(partial(_index, carrier, keys))
    if outdated:
        fetch("SELECT gin_clean_pending_list('words_terms')")
    if len(outdated) > BATCH:
        fetch(f"ANALYZE {WORDS}")
    if carrier is not SHORT_TERM:
        fetch(
            f"""DELETE FROM {WORDS} w WHERE store = '{carrier.name}'
            AND NOT EXISTS (SELECT FROM {table} s WHERE s.id = w.number)"""
        )
    set_horizon(carrier.name, started)


@transaction.atomic
def _index(carrier: Carrier, keys: list[int | str]) -> None:
    table, key, text = _source(carrier)
    is_short_term = carrier is SHORT_TERM
    found = fetch(
        f"""SELECT {key}, s.id, hashtextextended({text}, 0), {text} FROM {table} s
        WHERE {key} = ANY(%s) {"FOR KEY SHARE" if is_short_term else ""}""",
        [keys],
    )
    rows = [
        {
            "name": f"{carrier.name}:{own_key}",
            "store": carrier.name,
            "number": number,
            "digest": digest,
            "terms": terms(wording, mark(carrier.name)),
            "entry_key": own_key if is_short_term else None,
        }
        for own_key, number, digest, wording in found
    ]
    insert_rows(Words, rows, replace=True)


def _source(carrier: Carrier) -> tuple[str, str, str]:
    """SQL for the store's table, and for the key and the text of its row `s`."""
    meta, fields = carrier.model._meta, carrier.model.fields()
    texts = [f's."{fields[name].column}"' for name in (carrier.title, carrier.text) if name]
    return meta.db_table, f's."{meta.pk.column}"', f"concat_ws(' ', {', '.join(texts)})"
