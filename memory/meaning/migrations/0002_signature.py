from django.db import migrations, models
from pgvector.django import BitField


class Migration(migrations.Migration):
    dependencies = [("meaning", "0001_initial"), ("stores", "0003_without_signatures")]

    operations = [
        migrations.CreateModel(
            name="Signature",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_id", models.TextField()),
                ("character_id", models.TextField()),
                ("store", models.TextField()),
                ("number", models.BigIntegerField()),
                ("entry_key", models.TextField(null=True)),
                ("bits", BitField(length=768)),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["entry_key"], name="signature_entry"),
                    models.Index(
                        fields=["store", "user_id", "character_id", "id"],
                        include=("number", "bits"),
                        condition=models.Q(store="lzg"),
                        name="signature_of_nodes",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("user_id", "character_id", "store", "number"),
                        include=("bits",),
                        name="signature_of_memory",
                    )
                ],
            },
        ),
        # PLAIN spares each comparison a copy of the bits.
        migrations.RunSQL(
            """ALTER TABLE meaning_signature SET UNLOGGED;
            ALTER TABLE meaning_signature ALTER bits SET STORAGE PLAIN;
            ALTER TABLE meaning_signature ADD FOREIGN KEY (entry_key)
            REFERENCES stores_shorttermentry (key) ON DELETE CASCADE""",
            migrations.RunSQL.noop,
        ),
    ]
