from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="StandingOrder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_id", models.TextField()),
                ("character_id", models.TextField()),
                ("memory", models.TextField()),
                (
                    "reason",
                    models.TextField(
                        choices=[
                            ("false", "It is false"),
                            ("outdated", "It is outdated"),
                            ("repeat", "It repeats another"),
                            ("private", "It is private"),
                        ],
                        verbose_name="reason",
                    ),
                ),
                ("actor", models.TextField()),
                ("active", models.BooleanField(default=True)),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["user_id", "memory"], name="order_of_memory")],
            },
        ),
    ]
