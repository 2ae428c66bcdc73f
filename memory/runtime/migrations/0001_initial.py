from django.db import migrations


class Migration(migrations.Migration):
    operations = [
        migrations.RunSQL(
            f"CREATE UNLOGGED SEQUENCE runtime_{clock}", f"DROP SEQUENCE runtime_{clock}"
        )
        for clock in ("asked_at", "compared_at")
    ]
