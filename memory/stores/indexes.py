"""Optional indexes for large stores. None of them can change a result, so none is on vectors."""

from typing import Any, NamedTuple

from django.contrib.postgres.indexes import GinIndex
from django.db import connection
from django.db.models import Index, Q

from memory.stores.models import File, Knowledge, LogRow, Node, ShortTermEntry
from novaberg_admin.database import fetch
from novaberg_admin.errors import Unavailable
from novaberg_admin.postgres.base import LOCK_TIMEOUT
from novaberg_admin.scope import Scoped
from timeline.models import Entry

PREFIX = "novaberg_admin_x_"
HELPFUL_FROM_NODES = 20_000
PAIR = ("user_id", "character_id")
LOOSE = (
    (Q(entity_ids=[]) | Q(entity_ids=None)) & (Q(themes=[]) | Q(themes=None)) & Q(anchor_id=None)
)


class Wanted(NamedTuple):
    model: type[Scoped]
    definition: Index


def wanted() -> list[Wanted]:
    """Those whose tables this Novaberg has."""
    newest = (*PAIR, "written_at", "id")
    indexes = [
        *(_index(Index, model, "newest", *newest) for model in (Node, Entry, Knowledge)),
        _index(Index, File, "newest", "folder_id", "written_at", "id"),
        _index(Index, LogRow, "newest", *newest, condition=Q(kind=LogRow.TURN)),
        _index(Index, Node, "loose", *newest, condition=LOOSE),
        _index(Index, ShortTermEntry, "loose", *PAIR, "expires_at", "id", condition=LOOSE),
        *(_index(GinIndex, model, "entities", "entity_ids") for model in (Entry, Knowledge, File)),
    ]
    return [each for each in indexes if each.model.installed()]


def _index(
    kind: type[Index], model: type[Scoped], purpose: str, *fields: str, **options: Any
) -> Wanted:
    name = f"{PREFIX}{model._meta.model_name}_{purpose}"
    present = [field for field in fields if field != "character_id" or model.has(field)]
    return Wanted(model, kind(fields=present, name=name, **options))


def present() -> dict[str, bool]:
    """Ours by name, and whether each is valid. An interrupted build leaves an invalid one."""
    sql = """SELECT relname, indisvalid FROM pg_index JOIN pg_class ON oid = indexrelid
        WHERE starts_with(relname, %s) AND pg_table_is_visible(oid)"""
    return dict(fetch(sql, [PREFIX]))


def missing() -> list[Wanted]:
    valid = present()
    return [each for each in wanted() if not valid.get(each.definition.name)]


def superfluous() -> set[str]:
    """Those of an earlier release, which only slow Novaberg's writes."""
    return present().keys() - {each.definition.name for each in wanted()}


def advice() -> str:
    """What `doctor` says of them."""
    if superfluous():
        return "Some optional indexes are superfluous: run `novaberg-admin indexes --create`."
    absent, nodes = len(missing()), Node.objects.count() if Node.installed() else 0
    if not absent:
        return "The optional indexes are in place."
    if nodes < HELPFUL_FROM_NODES:
        return f"The optional indexes aren't needed below {HELPFUL_FROM_NODES:,} long-term nodes."
    return (
        f"With {nodes:,} long-term nodes, lists would gain from {absent} optional"
        " indexes: run `novaberg-admin indexes --create`."
    )


def create(model: type[Scoped], index: Index) -> None:
    drop(index.name)
    editor = connection.schema_editor(atomic=False)
    sql = str(index.create_sql(model, editor, concurrently=True))
    _run_concurrently(sql.replace("CONCURRENTLY", "CONCURRENTLY IF NOT EXISTS", 1))
    if not present()[index.name]:
        drop(index.name)
        raise Unavailable(f"{index.name} gave way to a migration of Novaberg's. Run this again.")


def drop(name: str) -> None:
    _run_concurrently(f"DROP INDEX CONCURRENTLY IF EXISTS {connection.ops.quote_name(name)}")


def _run_concurrently(sql: str) -> None:
    # It has to outwait every open transaction, and blocks no reads or writes meanwhile.
    fetch("SET lock_timeout = 0")
    try:
        fetch(sql)
    finally:
        fetch(LOCK_TIMEOUT)
