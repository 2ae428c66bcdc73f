"""Novaberg's tables for the embedded server, built from the mirror models."""

from typing import Any

from django.apps import apps
from django.db import connection

from memory.stores.models import Note
from novaberg_admin import probe
from novaberg_admin.mirror import Mirror, mirrors

NOT_IN_NOVABERG_YET = [(Note, "character_id")]


def create_tables() -> None:
    """Create them, unless they exist. Never call this on an attached Novaberg."""
    if any(model.installed() for model in mirrors()):
        return
    with connection.schema_editor() as editor:
        editor.execute("SET LOCAL search_path = public")
        editor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        editor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
        for model in mirrors():
            editor.create_model(model)
        # Indexes on optional columns must wait until the probe has seen those.
        editor.deferred_sql.clear()
        probe.forget()
        for model in mirrors():
            _add_indexes_and_keys(editor, model)
        for model, name in NOT_IN_NOVABERG_YET:
            editor.remove_field(model, model.fields()[name])
    probe.forget()


def _add_indexes_and_keys(editor: Any, model: type[Mirror]) -> None:
    table = model._meta.db_table
    for index in model._meta.indexes:
        editor.add_index(model, index)
    for constraint in model._meta.constraints:
        editor.add_constraint(model, constraint)
    for name, (target, on_delete) in model.references.items():
        editor.execute(
            f"ALTER TABLE {table} ADD FOREIGN KEY ({model.fields()[name].column})"
            f" REFERENCES {apps.get_model(target)._meta.db_table} ON DELETE {on_delete}"
        )
