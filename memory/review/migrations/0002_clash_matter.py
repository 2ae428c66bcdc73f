from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]

    operations = [
        # The worker finds them again, with their matter.
        migrations.RunSQL("TRUNCATE review_clash, review_reading", migrations.RunSQL.noop),
        migrations.AddField("clash", "matter", models.BigIntegerField(null=True)),
    ]
