"""Edges whose recorded reasons contradict the magnets that their nodes have now."""

from collections.abc import Collection

from memory.meaning.constants import Constants
from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch, id_array

WITH_ENDS = """lzg_kanten e
    JOIN lzg_knoten a ON a.id = e.knoten_a_id JOIN lzg_knoten b ON b.id = e.knoten_b_id"""


def _records_shared(recorded: str, magnets: str, blank: str) -> str:
    """The cheap tests come first, and settle nearly every edge."""
    return f"""CASE
        WHEN cardinality(e.{recorded}) = 0 AND (a.{magnets} && b.{magnets}) IS NOT TRUE THEN true
        WHEN (e.{recorded} <@ a.{magnets} AND e.{recorded} <@ b.{magnets}) IS NOT TRUE THEN false
        WHEN a.{magnets} <@ e.{recorded} OR b.{magnets} <@ e.{recorded} THEN true
        ELSE NOT EXISTS (
            SELECT FROM unnest(a.{magnets}) own
            WHERE own = ANY(b.{magnets}) AND own <> ALL(e.{recorded}) AND own <> {blank}
        ) END"""


MAGNETS_HOLD = f"""(a.aktiv AND b.aktiv
    AND a.user_id = b.user_id AND a.character_id = b.character_id
    AND {_records_shared("geteilte_entitaet_ids", "entitaet_ids", "-1")}
    AND {_records_shared("geteilte_themen", "themen", "''")})"""
"""Whether both ends are active, and the edge names just the entities and themes that they share."""


def day_of(moment: str) -> str:
    """SQL for the number of a moment's day in UTC, or NULL for `infinity`."""
    day = f"({moment} AT TIME ZONE 'UTC')::date - DATE '2000-01-01'"
    return f"CASE WHEN isfinite({moment}) THEN {day} END"


_STALE = f"""
    WITH times AS MATERIALIZED (
        SELECT id, precision, {day_of("event_time")} AS day,
            CASE precision WHEN 'day' THEN %(days)s WHEN 'minute' THEN %(minutes)s END reach
        FROM timeline
    ), nodes AS {{planning}} (
        SELECT n.id, aktiv, 0 user_id, 0 character_id, entitaet_ids, themen, precision, day, reach
        FROM lzg_knoten n LEFT JOIN times ON times.id = timeline_id
        WHERE user_id = %(user)s AND character_id = %(character)s
    )
    SELECT a.id, array_agg(b.id) FROM {WITH_ENDS.replace("lzg_knoten", "nodes")}
    WHERE {{sources}} AND (NOT {MAGNETS_HOLD} OR e.timeline_naehe_tage IS DISTINCT FROM CASE
        WHEN a.precision = b.precision AND abs(a.day - b.day) <= a.reach THEN abs(a.day - b.day) END
    ) GROUP BY 1
"""


def stale(access: Access, among: Collection[int] | None = None) -> dict[int, list[int]]:
    """By source node, the targets of its stale edges. For all sources, it takes a second."""
    sql = _STALE.format(planning="MATERIALIZED", sources="true")
    if among is not None:
        sources = f"a.id = ANY('{id_array(among)}'::bigint[])"
        sql = _STALE.format(planning="NOT MATERIALIZED", sources=sources)
    rules = Constants.configured()
    pair = {"user": access.user_id, "character": access.character_id}
    reaches = {"days": rules.reach_of_days, "minutes": rules.reach_of_minutes}
    return dict(fetch(sql, pair | reaches))
