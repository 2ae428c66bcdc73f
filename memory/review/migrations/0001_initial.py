from typing import Any

from django.db import migrations, models


def _of_a_pair() -> list[tuple[str, Any]]:
    key = models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )
    return [("id", key), ("user_id", models.TextField()), ("character_id", models.TextField())]


class Migration(migrations.Migration):
    initial = True
    dependencies = [("stores", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Reading",
            fields=[
                *_of_a_pair(),
                ("identity", models.TextField()),
                ("entry_key", models.TextField(null=True)),
                ("digest", models.BigIntegerField()),
                ("group_id", models.BigIntegerField()),
                ("awaits_vector", models.BooleanField()),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["entry_key"], name="reading_entry"),
                    models.Index(fields=["group_id"], name="reading_group"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("identity", "user_id", "character_id"), name="reading_of_memory"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Clash",
            fields=[
                *_of_a_pair(),
                ("first_group", models.BigIntegerField()),
                ("second_group", models.BigIntegerField()),
                ("reason", models.TextField()),
            ],
            options={"default_permissions": ()},
        ),
        migrations.RunSQL(
            """ALTER TABLE review_clash SET UNLOGGED;
            ALTER TABLE review_reading SET UNLOGGED;
            ALTER TABLE review_reading ADD FOREIGN KEY (entry_key)
            REFERENCES stores_shorttermentry (key) ON DELETE CASCADE""",
            migrations.RunSQL.noop,
        ),
    ]
