"""What `doctor` finds. It only reads."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import Count, Q
from django.utils.timezone import localtime

from memory.health.report import tallies
from memory.stores import hashes, indexes
from memory.stores.declared import SHORT_TERM
from memory.stores.layout import NOT_IN_NOVABERG_YET
from novaberg_admin import probe
from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import known_pairs
from novaberg_admin.carriers import Axis, Carrier, carriers
from novaberg_admin.database import fetch
from novaberg_admin.diagnosis import Examination, Finding, Level
from novaberg_admin.errors import Unavailable
from novaberg_admin.jobs import routines, worker
from novaberg_admin.journal.tables import tables
from novaberg_admin.mirror import Mirror, is_optional, mirrors
from novaberg_admin.preparation import is_prepared

OLDEST_REDIS = 7
_MAY_CREATE = """
    SELECT coalesce(
        has_schema_privilege(to_regnamespace(%s), 'CREATE'),
        has_database_privilege(current_database(), 'CREATE')
    )
"""


def postgres() -> Iterator[Finding]:
    server = connection.connection.info
    where = "embedded" if settings.EMBEDDED else f"{server.dbname} on {server.host}"
    version = server.parameter_status("server_version")
    yield Finding(Level.FINE, f"Version {version}, {where}, as {server.user}.")
    if is_prepared():
        yield Finding(Level.FINE, f"Our schema {settings.OUR_SCHEMA} exists.")
    elif fetch(_MAY_CREATE, [settings.OUR_SCHEMA])[0][0]:
        yield Finding(Level.NOTE, f"`serve` will set up our schema {settings.OUR_SCHEMA}.")
    else:
        yield Finding(Level.UNUSABLE, f"This role may not set up the schema {settings.OUR_SCHEMA}.")
    if settings.READ_ONLY:
        yield Finding(Level.NOTE, "Read-only mode: every write to Novaberg's stores is refused.")


def redis() -> Iterator[Finding]:
    try:
        with hashes.connected() as client:
            server: Any = client.info("server")
        _keys, broken = hashes.keys()
    except Unavailable as refusal:
        yield Finding(Level.WARNING, f"{refusal} {refusal.__cause__ or ''}".strip())
        return
    version = server["redis_version"]
    if int(version.partition(".")[0]) < OLDEST_REDIS:
        yield Finding(Level.UNUSABLE, f"Redis {version} is older than {OLDEST_REDIS}.")
    else:
        yield Finding(Level.FINE, f"Version {version}.")
    if broken:
        yield Finding(Level.WARNING, f"Hashes left out, as their key is malformed: {broken}.")


def schema() -> Iterator[Finding]:
    found = [model for model in mirrors() if model.installed()]
    if not found and settings.EMBEDDED:
        yield Finding(Level.NOTE, "The embedded database is new. `serve` fills it with the demo.")
    elif not found:
        yield Finding(Level.UNUSABLE, "None of Novaberg's tables is in this database.")
    else:
        yield Finding(Level.FINE, f"{len(found)} of the {len(mirrors())} tables that we know.")
        for model in mirrors():
            yield from _differences(model)


def _differences(model: type[Mirror]) -> Iterator[Finding]:
    table = model._meta.db_table
    if not model.installed():
        yield Finding(Level.NOTE, f"The table {table} is absent, and so is what needs it.")
        return
    is_written = not settings.READ_ONLY and any(known.model is model for known in tables.values())
    if not _may("SELECT", table):
        yield Finding(Level.UNUSABLE, f"This role may not read {table}.")
    elif is_written and not _may("UPDATE", table):
        yield Finding(Level.WARNING, f"This role may not update {table}, so every change fails.")
    unknown = dict(probe.schema().columns[table])
    for name, field in model.fields().items():
        column = f"{table}.{field.column}"
        if model.has(name):
            del unknown[str(field.column)]
        elif not is_optional(field):
            yield Finding(Level.UNUSABLE, f"{column} is missing.")
        elif (model, name) not in NOT_IN_NOVABERG_YET:
            yield Finding(Level.NOTE, f"{column} is absent, and so is what needs it.")
    for name, required in unknown.items():
        if required:
            yield Finding(Level.WARNING, f"{table}.{name} is new and required: we can't add rows.")
        else:
            yield Finding(Level.NOTE, f"{table}.{name} is new to us, and ignored.")


def _may(privilege: str, table: str) -> bool:
    return bool(fetch("SELECT has_table_privilege(%s, %s)", [table, privilege])[0][0])


def fill_rates() -> Iterator[Finding]:
    for carrier in carriers():
        if carrier is SHORT_TERM and hashes.notice():
            continue
        total, bound = _count_hashes() if carrier is SHORT_TERM else _count_rows(carrier)
        rates = [f"{axis} {number / total:4.0%}" for axis, number in bound.items() if total]
        yield Finding(Level.FINE, "   ".join([f"{carrier.name:<10}{total:>10,}", *rates]))


def _count_rows(carrier: Carrier) -> tuple[int, dict[str, int]]:
    entity = [
        (f"{p}__len__gt" if carrier.has_entity_list else f"{p}__gte", 0) for p in carrier.entities
    ]
    has = {
        Axis.ENTITY: Q(*entity, _connector=Q.OR),
        Axis.TIME: Q((f"{carrier.anchor}__isnull", False)),
        Axis.THEME: Q(themes__len__gt=0),
    }
    counts = {
        f"with_{axis}": Count("pk", filter=has[axis]) for axis in Axis if carrier.carries(axis)
    }
    rows = carrier.model.objects.filter(carrier.listed, carrier.active)
    found = rows.aggregate(total=Count("pk"), **counts)
    return found.pop("total"), {name.removeprefix("with_"): n for name, n in found.items()}


def _count_hashes() -> tuple[int, dict[str, int]]:
    rows = [entry.row for entry in hashes.read(hashes.digests()).values() if entry.row["active"]]
    fields = {Axis.ENTITY: "entity_ids", Axis.TIME: "anchor_id", Axis.THEME: "themes"}
    return len(rows), {axis: sum(bool(row[name]) for row in rows) for axis, name in fields.items()}


def speed() -> Iterator[Finding]:
    yield Finding(Level.NOTE, indexes.advice())


def background() -> Iterator[Finding]:
    if worker.is_running():
        yield Finding(Level.FINE, "A worker is running.")
    else:
        yield Finding(Level.NOTE, "No worker is running. `serve` starts one.")
    for routine, failure in routines.failures().items():
        since = f"{localtime(failure.since):%Y-%m-%d %H:%M}"
        yield Finding(Level.WARNING, f"{routine.label} has failed since {since}: {failure.reason}")


def health() -> Iterator[Finding]:
    for pair in known_pairs():
        for check, found, _certain in tallies(Access.of_operator(*pair)):
            level = Level.NOTE if found else Level.FINE
            yield Finding(level, f"{'/'.join(pair)}   {check.name:<20}{found:>8}")


OF_THE_STORES: dict[str, Examination] = {
    "PostgreSQL": postgres,
    "Redis": redis,
    "Novaberg's schema": schema,
    "Active memories, and how many have each magnet": fill_rates,
    "Speed": speed,
}
WITH_OUR_TABLES: dict[str, Examination] = {"Background work": background, "Health checks": health}
