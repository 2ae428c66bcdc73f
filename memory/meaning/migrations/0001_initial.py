from django.db import migrations, models

# Release 0.1.0 changed rows without renewing what is derived from them. Its journal says which.
_LEFT_BEHIND = """
    INSERT INTO meaning_renewal (user_id, character_id, kind, "table", "row")
    SELECT DISTINCT c.user_id, i.character_id, kind, i."table", i."row"
    FROM novaberg_admin_item i JOIN novaberg_admin_change c ON c.id = i.change_id
    JOIN (VALUES
        ('lzg', 'embedding', '{text}'::text[], false),
        ('lzg', 'edges', '{entity_ids,themes,anchor_id,active}', false),
        ('kzg', 'embedding', '{themes}', false),
        ('timeline', 'edges', '{start,precision}', false),
        ('entity', 'embedding', '{name,type,summary}', true),
        ('fact', 'embedding', '{text}', true)
    ) followed(name, kind, fields, if_created) ON name = i."table"
    WHERE i.after ?| fields OR (i.created AND if_created)
"""


class Migration(migrations.Migration):
    initial = True

    dependencies = [("novaberg_admin", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Renewal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_id", models.TextField()),
                ("character_id", models.TextField()),
                (
                    "kind",
                    models.TextField(choices=[("embedding", "Embedding"), ("edges", "Edges")]),
                ),
                ("table", models.TextField()),
                ("row", models.TextField()),
                ("failed_at", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["table", "row"], name="renewal_of_row")],
            },
        ),
        migrations.RunSQL([_LEFT_BEHIND], migrations.RunSQL.noop),
    ]
