from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [("stores", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Progress",
            fields=[
                ("store", models.TextField(primary_key=True, serialize=False)),
                ("horizon", models.BigIntegerField()),
                ("written_by", models.BigIntegerField()),
            ],
            options={"default_permissions": ()},
        ),
        migrations.CreateModel(
            name="Words",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("store", models.TextField()),
                ("number", models.BigIntegerField()),
                ("digest", models.BigIntegerField()),
                ("terms", SearchVectorField()),
                ("entry_key", models.TextField(null=True)),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    GinIndex(fields=["terms"], name="words_terms"),
                    models.Index(fields=["entry_key"], name="words_entry"),
                ],
            },
        ),
        # As with the copy of short-term memory, nothing of these reaches the write-ahead log.
        migrations.RunSQL(
            """ALTER TABLE query_progress SET UNLOGGED;
            ALTER TABLE query_words SET UNLOGGED;
            ALTER TABLE query_words ADD FOREIGN KEY (entry_key)
            REFERENCES stores_shorttermentry (key) ON DELETE CASCADE""",
            migrations.RunSQL.noop,
        ),
    ]
