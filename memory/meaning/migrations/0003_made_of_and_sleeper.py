from django.db import migrations, models

# Release 0.1.0 never embedded, so a node's vector stands for its text before the first correction.
MADE_OF = """
    WITH corrected AS (
        SELECT "row", (array_agg(before -> 'text' ORDER BY id))[1] AS first,
            (array_agg(after -> 'text' ORDER BY id DESC))[1] AS last
        FROM novaberg_admin_item WHERE "table" = 'lzg' AND after ? 'text' GROUP BY 1
    ), right_again AS (
        DELETE FROM meaning_renewal r USING corrected c
        WHERE (kind, "table", r."row") = ('embedding', 'lzg', c."row") AND first = last
    )
    UPDATE meaning_renewal r SET made_of = jsonb_build_object('text', first) FROM corrected c
    WHERE (kind, "table", r."row") = ('embedding', 'lzg', c."row") AND first <> last
"""


class Migration(migrations.Migration):
    dependencies = [("meaning", "0002_signature")]

    operations = [
        migrations.AddField("renewal", "made_of", models.JSONField(null=True)),
        migrations.CreateModel(
            name="Sleeper",
            fields=[
                ("user_id", models.TextField()),
                ("character_id", models.TextField()),
                ("node_id", models.IntegerField(primary_key=True, serialize=False)),
            ],
            options={"default_permissions": ()},
        ),
        migrations.RunSQL([MADE_OF], migrations.RunSQL.noop),
    ]
