"""The models and the embedded tables against Novaberg's catalogue."""

import csv
import re
from pathlib import Path

import pytest

from memory.stores.layout import NOT_IN_NOVABERG_YET
from novaberg_admin.database import fetch
from novaberg_admin.mirror import is_optional, mirrors

CATALOGUE = Path(__file__).parents[3] / "shared" / "novaberg"
pytestmark = pytest.mark.skipif(not CATALOGUE.is_dir(), reason="Novaberg's catalogue is absent")

TYPE_NAMES = {"character varying": "varchar", "timestamp with time zone": "timestamptz"}
ON_DELETE = {"a": "no action", "r": "restrict", "c": "cascade", "n": "set null"}


def catalogue(name):
    with (CATALOGUE / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def bare(sql):
    sql = re.sub(r"::[a-z]+( varying| precision)?(\[\])?|\s*= true", "", sql or "")
    return re.sub(r"[()\"]", "", sql)


def test_the_embedded_tables_have_novabergs_columns(stores):
    found = {}
    for table, column, kind, required, default, identity in fetch(
        """SELECT attrelid::regclass::text, attname, format_type(atttypid, atttypmod), attnotnull,
            pg_get_expr(adbin, adrelid), attidentity <> ''
        FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
        JOIN pg_class c ON c.oid = attrelid AND relkind = 'r'
            AND relnamespace = 'public'::regnamespace
        WHERE attnum > 0 AND NOT attisdropped"""
    ):
        for long, short in TYPE_NAMES.items():
            kind = kind.replace(long, short)
        if identity:
            kind = {"integer": "serial", "bigint": "bigserial"}[kind]
        found[table, column] = (kind, "no" if required else "yes", bare(default))
    assert found == {
        (row["table"], row["column"]): (row["type"], row["null"], bare(row["default"]))
        for row in catalogue("columns.tsv")
    }


def test_the_embedded_tables_have_novabergs_keys(stores):
    found = {
        (table, column): {"p": "primary", "u": "unique"}.get(kind) or f"{to} {ON_DELETE[action]}"
        for table, column, kind, to, action in fetch(
            """SELECT conrelid::regclass::text, attname, contype::text, confrelid::regclass::text,
                confdeltype::text
            FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND ARRAY[attnum] = conkey
            WHERE connamespace = 'public'::regnamespace"""
        )
    }
    rows = catalogue("columns.tsv")
    assert found == {(row["table"], row["column"]): row["key"] for row in rows if row["key"]}


def test_the_embedded_tables_have_novabergs_indexes_and_no_others(stores):
    found = []
    for table, definition in fetch(
        "SELECT tablename, indexdef FROM pg_indexes WHERE schemaname = 'public'"
    ):
        method, rest = definition.split(" USING ")[1].split(" ", 1)
        columns, _, where = map(bare, rest.partition(" WHERE "))
        unique = "UNIQUE" in definition
        if "," in columns or not unique:
            found.append((table, method, columns, where, unique))
    assert sorted(found) == sorted(
        (
            row["table"],
            row["method"],
            bare(row["columns"]),
            bare(row["where"]),
            row["unique"] == "yes",
        )
        for row in catalogue("indexes.tsv")
    )


def test_columns_that_are_younger_than_their_table_are_optional():
    rows = catalogue("columns.tsv")
    born = {row["table"]: row["since"] for row in rows if row["column"] == "id"}
    younger = {(row["table"], row["column"]) for row in rows if row["since"] > born[row["table"]]}
    younger |= {(model._meta.db_table, name) for model, name in NOT_IN_NOVABERG_YET}
    assert younger == {
        (model._meta.db_table, field.column)
        for model in mirrors()
        for field in model.fields().values()
        if is_optional(field)
    }
