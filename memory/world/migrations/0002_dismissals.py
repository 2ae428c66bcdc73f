from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("world", "0001_initial"), ("dismissals", "0001_initial")]

    operations = [
        migrations.DeleteModel(name="DistinctEntities"),
        migrations.DeleteModel(name="DistinctThemes"),
        migrations.DeleteModel(name="KeptFact"),
    ]
