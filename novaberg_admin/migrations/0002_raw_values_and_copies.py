from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("novaberg_admin", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="change",
            name="caught_up",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="change",
            name="memories",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="item",
            name="is_copy",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="item",
            name="is_gone",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="item",
            name="raw",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="pendingwrite",
            name="raw",
            field=models.JSONField(default=dict),
        ),
        migrations.AddIndex(
            model_name="change",
            index=models.Index(
                condition=models.Q(("caught_up", False)), fields=["id"], name="change_behind"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("is_gone", False), ("table", "kzg")),
                fields=["row"],
                name="item_alive",
            ),
        ),
    ]
