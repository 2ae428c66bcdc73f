from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("stores", "0002_flaw")]

    operations = [migrations.DeleteModel(name="Signature")]
