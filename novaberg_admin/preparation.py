"""Bringing our own schema up to date, without touching Novaberg's."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils.module_loading import import_string

from novaberg_admin.database import fetch

_LOCK = "hashtextextended('novaberg_admin:migrate', 0)"


def prepare() -> None:
    """Migrate our schema if it is behind, and give an embedded server Novaberg's tables."""
    fetch(f"SELECT pg_advisory_lock({_LOCK})")
    try:
        create_our_schema()
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
        if settings.EMBEDDED:
            import_string(settings.EMBEDDED_TABLES)()
    finally:
        fetch(f"SELECT pg_advisory_unlock({_LOCK})")


def is_prepared() -> bool:
    table = f"{settings.OUR_SCHEMA}.{MigrationRecorder.Migration._meta.db_table}"
    return bool(fetch("SELECT to_regclass(%s)", [table])[0][0])


def create_our_schema() -> None:
    """Without this, Django would fill Novaberg's schema, or adopt Django tables found there."""
    if is_prepared():
        return
    # IF NOT EXISTS would need the right to create schemas even where ours is already there.
    if not fetch("SELECT to_regnamespace(%s)", [settings.OUR_SCHEMA])[0][0]:
        fetch(f"CREATE SCHEMA {settings.OUR_SCHEMA}")
    with connection.schema_editor() as editor:
        editor.create_model(MigrationRecorder.Migration)
