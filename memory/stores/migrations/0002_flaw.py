from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stores", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="shorttermentry",
            name="flaw",
            field=models.TextField(db_default=""),
        ),
    ]
