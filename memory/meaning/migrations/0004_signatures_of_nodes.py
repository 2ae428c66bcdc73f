from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("meaning", "0003_made_of_and_sleeper")]

    operations = [
        migrations.RemoveIndex("signature", "signature_of_nodes"),
        migrations.AddIndex(
            "signature",
            models.Index(
                fields=["character_id", "user_id", "id"],
                include=("number", "bits"),
                condition=models.Q(store="lzg"),
                name="signature_of_nodes",
            ),
        ),
    ]
