from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("health", "0001_initial"), ("dismissals", "0001_initial")]

    operations = [migrations.DeleteModel(name="Dismissal")]
