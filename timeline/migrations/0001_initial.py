import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("user_id", models.TextField()),
                ("character_id", models.CharField(max_length=50)),
                ("start", models.DateTimeField(db_column="event_time", verbose_name="start")),
                (
                    "end",
                    models.DateTimeField(db_column="event_ende", null=True, verbose_name="end"),
                ),
                (
                    "type",
                    models.CharField(db_column="event_type", max_length=50, verbose_name="type"),
                ),
                ("title", models.CharField(max_length=255, verbose_name="title")),
                ("details", models.TextField(null=True, verbose_name="details")),
                ("recurring", models.BooleanField(db_default=False, verbose_name="yearly")),
                (
                    "precision",
                    models.CharField(db_default="day", max_length=15, verbose_name="precision"),
                ),
                ("binding", models.BooleanField(db_default=False, verbose_name="busy")),
                ("remind", models.BooleanField(db_default=False, verbose_name="ask afterwards")),
                (
                    "conflict_check",
                    models.BooleanField(db_default=False, verbose_name="warn of overlaps"),
                ),
                (
                    "themes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), db_column="themen", null=True, size=None
                    ),
                ),
                (
                    "entity_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(),
                        db_column="entitaet_ids",
                        null=True,
                        size=None,
                    ),
                ),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="created_at",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                ("active", models.BooleanField(db_column="aktiv", db_default=True)),
                (
                    "last_touched",
                    models.DateTimeField(
                        db_default=models.Func(function="now", output_field=models.DateTimeField())
                    ),
                ),
                (
                    "follow_up_at",
                    models.DateTimeField(
                        db_column="wiedervorlage_am", null=True, verbose_name="follow-up"
                    ),
                ),
                ("successor_id", models.IntegerField(db_column="nachfolger_id", null=True)),
            ],
            options={
                "verbose_name_plural": "entries",
                "db_table": "timeline",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ImportProgress",
            fields=[
                ("user_id", models.TextField()),
                ("character_id", models.TextField()),
                ("token", models.UUIDField(primary_key=True, serialize=False)),
                ("percent", models.IntegerField()),
            ],
            options={
                "verbose_name_plural": "import progress",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="OfficeDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_id", models.TextField()),
                ("character_id", models.TextField()),
                ("entry_id", models.IntegerField(db_index=True)),
                ("active", models.BooleanField(default=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ImportedEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_id", models.TextField()),
                ("character_id", models.TextField()),
                ("uid", models.TextField()),
                ("slot", models.TextField()),
                ("entry_id", models.IntegerField()),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["user_id", "character_id"], name="imported_in_pair")
                ],
            },
        ),
    ]
