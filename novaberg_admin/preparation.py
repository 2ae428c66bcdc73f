"""Bringing our own schema up to date, without touching Novaberg's."""

from collections.abc import Callable

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from novaberg_admin.database import fetch, holding
from novaberg_admin.errors import Forbidden

embedded_steps: list[Callable[[], None]] = []
"""Each gives an embedded server something that an attached Novaberg has already."""


def prepare() -> None:
    """Migrate our schema if it is behind."""
    with holding("migrate"):
        create_our_schema()
        if is_behind():
            call_command("migrate", verbosity=0, interactive=False)
        if settings.EMBEDDED:
            for step in embedded_steps:
                step()


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def is_prepared() -> bool:
    table = f"{settings.OUR_SCHEMA}.{MigrationRecorder.Migration._meta.db_table}"
    return bool(fetch("SELECT to_regclass(%s)", [table])[0][0])


def create_our_schema() -> None:
    """Without this, Django would fill Novaberg's schema, or adopt Django tables found there."""
    ours = settings.OUR_SCHEMA
    # IF NOT EXISTS would need the right to create schemas even where ours is already there.
    if not fetch("SELECT to_regnamespace(%s)", [ours])[0][0]:
        fetch(f"CREATE SCHEMA {ours}")
    if fetch("SELECT current_schema()") != [(ours,)]:
        raise Forbidden(
            f"New tables wouldn't go into the schema {ours}. Let this role use that schema,"
            " and connect directly or through a pooler in session mode."
        )
    if not is_prepared():
        with connection.schema_editor() as editor:
            editor.create_model(MigrationRecorder.Migration)
