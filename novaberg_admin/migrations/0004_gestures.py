from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("novaberg_admin", "0003_copies_left_behind")]

    operations = [
        migrations.AddField("change", "gesture", models.TextField(null=True)),
        migrations.AddIndex("change", models.Index(fields=["gesture"], name="change_of_gesture")),
    ]
