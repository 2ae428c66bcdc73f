"""One table in place of four. The journal's items follow their rows to their new ids."""

import django.contrib.postgres.fields
from django.db import migrations, models

_MADE_IN = """(SELECT min(c.character_id) FROM novaberg_admin_item i
    JOIN novaberg_admin_change c ON c.id = change_id
    WHERE "table" = 'distinct-entities' AND "row" = old.id::text AND reverts_id IS NULL)"""
_KINDS = [
    ("dismissal", "health_dismissal", "character_id", "ARRAY[check_name, finding]"),
    ("distinct-themes", "world_distinctthemes", "character_id", "names"),
    ("kept-fact", "world_keptfact", "character_id", "ARRAY[fact_id::text]"),
    (
        "distinct-entities",
        "world_distinctentities",
        f"coalesce({_MADE_IN}, '')",
        "ARRAY[lower_id::text, higher_id::text]",
    ),
]
_MOVE = """
    WITH moved AS MATERIALIZED (
        SELECT id old_id, nextval(pg_get_serial_sequence('dismissals_dismissal', 'id')) new_id,
            user_id, {character} character_id, {subject} subject, active
        FROM {table} old
    ), inserted AS (
        INSERT INTO dismissals_dismissal (id, user_id, character_id, kind, subject, active)
        SELECT new_id, user_id, character_id, '{kind}', subject, active FROM moved
    )
    UPDATE novaberg_admin_item SET "row" = new_id::text FROM moved
    WHERE "table" = '{kind}' AND "row" = old_id::text
"""


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("novaberg_admin", "0001_initial"),
        ("health", "0001_initial"),
        ("world", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Dismissal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_id", models.TextField()),
                ("character_id", models.TextField()),
                ("kind", models.TextField()),
                (
                    "subject",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                ("active", models.BooleanField(default=True)),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["user_id", "kind"], name="dismissal_of_kind")],
            },
        ),
        *(
            migrations.RunSQL(
                [_MOVE.format(kind=kind, table=table, character=character, subject=subject)]
            )
            for kind, table, character, subject in _KINDS
        ),
    ]
