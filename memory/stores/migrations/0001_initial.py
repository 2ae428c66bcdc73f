import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import pgvector.django.bit
import pgvector.django.vector
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Edge",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("raw_weight", models.FloatField(db_column="gewicht_roh")),
                ("weight", models.FloatField(db_column="gewicht_absolut")),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="erstellt_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "reasons",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        db_column="verbindungs_gruende",
                        db_default=[],
                        size=None,
                    ),
                ),
                (
                    "shared_entity_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(),
                        db_column="geteilte_entitaet_ids",
                        db_default=[],
                        size=None,
                    ),
                ),
                (
                    "shared_themes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        db_column="geteilte_themen",
                        db_default=[],
                        size=None,
                    ),
                ),
                ("days_apart", models.IntegerField(db_column="timeline_naehe_tage", null=True)),
                ("similarity", models.FloatField(db_column="embedding_cosine_initial", null=True)),
                ("layers", models.IntegerField(db_column="anzahl_schichten", db_default=1)),
            ],
            options={
                "db_table": "lzg_kanten",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Entity",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("user_id", models.CharField(max_length=50)),
                ("name", models.CharField(max_length=255, verbose_name="name")),
                (
                    "type",
                    models.CharField(
                        db_column="typ", db_default="sonstiges", max_length=50, verbose_name="type"
                    ),
                ),
                (
                    "summary",
                    models.TextField(
                        db_column="zusammenfassung", null=True, verbose_name="summary"
                    ),
                ),
                (
                    "embedding",
                    pgvector.django.vector.VectorField(
                        db_column="embedding", dimensions=768, null=True
                    ),
                ),
                (
                    "search_text",
                    django.contrib.postgres.search.SearchVectorField(
                        db_column="suchtext", null=True
                    ),
                ),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="t_created",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                ("valid_at", models.DateTimeField(db_column="t_valid", null=True)),
                ("invalid_at", models.DateTimeField(db_column="t_invalid", null=True)),
                ("active", models.BooleanField(db_column="aktiv", db_default=True)),
                (
                    "last_touched",
                    models.DateTimeField(
                        db_column="last_touched",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "follow_up_at",
                    models.DateTimeField(
                        db_column="wiedervorlage_am", null=True, verbose_name="follow-up"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entities",
                "db_table": "entitaeten",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("user_id", models.CharField(max_length=50)),
                ("character_id", models.CharField(db_default="nova", max_length=50)),
                ("subject_id", models.IntegerField(db_column="subjekt_id")),
                ("relation", models.CharField(db_column="attribut", max_length=255)),
                ("object_id", models.IntegerField(db_column="objekt_id", null=True)),
                ("object_value", models.TextField(db_column="objekt_wert", null=True)),
                ("text", models.TextField(db_column="fakt_text", verbose_name="text")),
                (
                    "embedding",
                    pgvector.django.vector.VectorField(
                        db_column="embedding", dimensions=768, null=True
                    ),
                ),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="t_created",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                ("valid_at", models.DateTimeField(db_column="t_valid", null=True)),
                ("invalid_at", models.DateTimeField(db_column="t_invalid", null=True)),
                ("active", models.BooleanField(db_column="aktiv", db_default=True)),
                (
                    "last_touched",
                    models.DateTimeField(
                        db_column="last_touched",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "follow_up_at",
                    models.DateTimeField(
                        db_column="wiedervorlage_am", null=True, verbose_name="follow-up"
                    ),
                ),
                ("origin", models.TextField(db_column="herkunft")),
                ("single_valued", models.BooleanField(db_column="einwertig")),
                ("anchor_id", models.IntegerField(db_column="timeline_id", null=True)),
                ("strength", models.FloatField(db_column="staerke_decay")),
                (
                    "decayed_at",
                    models.DateTimeField(
                        db_column="decay_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
            ],
            options={
                "db_table": "fakten",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="File",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("path", models.TextField(db_column="pfad")),
                ("name", models.TextField()),
                ("topic", models.TextField(db_column="thema", null=True)),
                ("summary", models.TextField(db_column="zusammenfassung", null=True)),
                (
                    "keywords",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        db_column="stichwoerter",
                        null=True,
                        size=None,
                    ),
                ),
                (
                    "embedding",
                    pgvector.django.vector.VectorField(
                        db_column="themen_embedding", dimensions=768, null=True
                    ),
                ),
                ("structure", models.JSONField(db_column="struktur", null=True)),
                ("size", models.BigIntegerField(db_column="groesse", null=True)),
                ("lines", models.IntegerField(db_column="zeilen", null=True)),
                ("content_hash", models.TextField(db_column="inhalt_hash")),
                ("changed_at", models.DateTimeField(db_column="geaendert_am", null=True)),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="indiziert_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                ("active", models.BooleanField(db_column="aktiv", db_default=True)),
                ("vanished_at", models.DateTimeField(db_column="verschwunden_am", null=True)),
                (
                    "entity_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(),
                        db_column="entitaet_ids",
                        null=True,
                        size=None,
                    ),
                ),
                ("anchor_id", models.IntegerField(db_column="timeline_id", null=True)),
                (
                    "search_text",
                    django.contrib.postgres.search.SearchVectorField(
                        db_column="suchtext", null=True
                    ),
                ),
                ("learned_hash", models.TextField(db_column="zuletzt_gelernt_hash", null=True)),
            ],
            options={
                "db_table": "dateien_index",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Folder",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("user_id", models.TextField()),
                ("character_id", models.CharField(db_default="nova", max_length=50)),
                ("path", models.TextField(db_column="pfad")),
                ("label", models.TextField(db_column="bezeichnung", null=True)),
                ("ownership", models.TextField(db_column="eigentum", db_default="nutzer")),
                ("active", models.BooleanField(db_column="aktiv", db_default=True)),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="erstellt_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                ("changed_at", models.DateTimeField(db_column="geaendert_am", null=True)),
            ],
            options={
                "db_table": "dateien_wurzeln",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Knowledge",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("path", models.TextField(db_column="dateipfad", unique=True)),
                ("user_id", models.TextField()),
                ("character_id", models.CharField(max_length=50)),
                ("observer", models.CharField(db_column="beobachter", max_length=20)),
                ("topic", models.TextField(db_column="thema")),
                ("summary", models.TextField(db_column="zusammenfassung")),
                (
                    "embedding",
                    pgvector.django.vector.VectorField(
                        db_column="themen_embedding", dimensions=768, null=True
                    ),
                ),
                ("type", models.CharField(db_column="typ", max_length=20)),
                ("mode", models.CharField(db_column="modus", max_length=20)),
                ("status", models.CharField(max_length=30, null=True)),
                ("first_salience", models.FloatField(db_column="salienz_anfang")),
                ("raw_weight", models.FloatField(db_column="gewicht_roh")),
                ("weight", models.FloatField(db_column="gewicht_absolut")),
                ("decayed_weight", models.FloatField(db_column="gewicht_decay")),
                ("frequency", models.IntegerField(db_column="haeufigkeit", db_default=1)),
                ("active", models.BooleanField(db_column="aktiv", db_default=True)),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="erstellt_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "reinforced_at",
                    models.DateTimeField(
                        db_column="verstaerkt_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "decayed_at",
                    models.DateTimeField(
                        db_column="decay_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "entity_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(),
                        db_column="entitaet_ids",
                        null=True,
                        size=None,
                    ),
                ),
                ("anchor_id", models.IntegerField(db_column="timeline_id", null=True)),
                (
                    "keywords",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        db_column="stichwoerter",
                        null=True,
                        size=None,
                    ),
                ),
                (
                    "search_text",
                    django.contrib.postgres.search.SearchVectorField(
                        db_column="suchtext", null=True
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "knowledge",
                "db_table": "autonomous_wissen",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="LogRow",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="erstellt_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                ("turn_id", models.CharField(max_length=100)),
                ("span_id", models.UUIDField(null=True)),
                ("source", models.CharField(db_column="quelle", max_length=50)),
                ("node", models.CharField(max_length=50)),
                ("kind", models.CharField(db_column="art", max_length=30)),
                ("content", models.JSONField(db_column="inhalt")),
                ("user_id", models.CharField(max_length=50, null=True)),
                ("character_id", models.CharField(max_length=50, null=True)),
            ],
            options={
                "db_table": "pipeline_log",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Node",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("source_key", models.TextField(db_column="kzg_quell_key", unique=True)),
                ("user_id", models.TextField()),
                ("character_id", models.CharField(db_default="nova", max_length=50)),
                (
                    "observer",
                    models.CharField(db_column="beobachter", db_default="user", max_length=20),
                ),
                ("text", models.TextField(db_column="inhalt", verbose_name="text")),
                (
                    "embedding",
                    pgvector.django.vector.VectorField(
                        db_column="embedding", dimensions=768, null=True
                    ),
                ),
                ("dimension", models.TextField()),
                ("raw_weight", models.FloatField(db_column="gewicht_roh")),
                ("weight", models.FloatField(db_column="gewicht_absolut")),
                ("decayed_weight", models.FloatField(db_column="gewicht_decay")),
                ("frequency", models.IntegerField(db_column="haeufigkeit", db_default=1)),
                ("active", models.BooleanField(db_column="aktiv", db_default=True)),
                (
                    "promoted_at",
                    models.DateTimeField(
                        db_column="erstellt_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "reinforced_at",
                    models.DateTimeField(
                        db_column="verstaerkt_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "decayed_at",
                    models.DateTimeField(
                        db_column="decay_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                ("written_at", models.DateTimeField(db_column="kzg_erstellt_am")),
                (
                    "themes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), db_column="themen", db_default=[], size=None
                    ),
                ),
                ("kind", models.CharField(db_column="gedaechtnistyp", max_length=20, null=True)),
                (
                    "entity_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(),
                        db_column="entitaet_ids",
                        db_default=[],
                        size=None,
                    ),
                ),
                ("anchor_id", models.IntegerField(db_column="timeline_id", null=True)),
                ("emotion", models.TextField(db_default="")),
                ("arousal", models.FloatField(db_default=0.5)),
                ("direction", models.TextField(db_column="emotions_vektor", db_default="")),
                ("intentions", models.TextField(db_column="intentionen", db_default="[]")),
                ("mode", models.TextField(db_column="modus", db_default="")),
                ("speech_style", models.TextField(db_column="sprach_stil", db_default="")),
                ("relationship", models.TextField(db_column="beziehungs_dynamik", db_default="")),
                ("tone", models.TextField(db_default="")),
            ],
            options={
                "db_table": "lzg_knoten",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("user_id", models.TextField()),
                ("character_id", models.CharField(max_length=50)),
                ("name", models.TextField()),
                ("type", models.TextField(db_column="typ")),
                ("text", models.TextField(verbose_name="text")),
                ("due_at", models.DateTimeField(db_column="faellig_am", null=True)),
                ("status", models.TextField(db_default="aktiv")),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="created_at",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        db_column="updated_at",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "summary",
                    models.CharField(db_column="zusammenfassung", max_length=200, null=True),
                ),
                (
                    "themes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), db_column="themen", null=True, size=None
                    ),
                ),
                (
                    "entity_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(),
                        db_column="entitaet_ids",
                        null=True,
                        size=None,
                    ),
                ),
                ("active", models.BooleanField(db_column="aktiv", db_default=True)),
                (
                    "last_touched",
                    models.DateTimeField(
                        db_column="last_touched",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "follow_up_at",
                    models.DateTimeField(
                        db_column="wiedervorlage_am", null=True, verbose_name="follow-up"
                    ),
                ),
                (
                    "search_text",
                    django.contrib.postgres.search.SearchVectorField(
                        db_column="suchtext", null=True
                    ),
                ),
                ("anchor_id", models.IntegerField(db_column="timeline_id", null=True)),
            ],
            options={
                "db_table": "notizen",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Object",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("user_id", models.TextField()),
                ("character_id", models.CharField(max_length=50)),
                ("name", models.TextField()),
                ("name_key", models.TextField(db_column="name_schluessel")),
                ("category", models.TextField(db_column="klasse", null=True)),
                ("entity_id", models.IntegerField(db_column="entitaet_id", null=True)),
                ("bound_by", models.TextField(db_column="entitaet_bindung", null=True)),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="erstellt_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                (
                    "last_touched",
                    models.DateTimeField(
                        db_column="last_touched",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
            ],
            options={
                "db_table": "sachlage_objekt",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ObjectTurn",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("turn_id", models.TextField()),
                ("acute", models.BooleanField(db_column="akut")),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="erstellt_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
            ],
            options={
                "db_table": "sachlage_objekt_turn",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Property",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("name", models.TextField(db_column="eigenschaft")),
                ("name_key", models.TextField(db_column="eigenschaft_schluessel")),
                ("value", models.TextField(db_column="wert")),
                ("speaker", models.TextField(db_column="sprecher", null=True)),
                ("source", models.JSONField(db_column="quelle", null=True)),
                ("turn_id", models.TextField()),
                ("confirmed_turn_id", models.TextField(db_column="bestaetigt_turn_id")),
                ("anchor_id", models.IntegerField(db_column="timeline_id", null=True)),
                ("active", models.BooleanField(db_column="aktiv", db_default=True)),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="t_valid",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
                ("invalid_at", models.DateTimeField(db_column="t_invalid", null=True)),
                ("replaced_by_id", models.IntegerField(db_column="abgeloest_durch", null=True)),
                (
                    "last_touched",
                    models.DateTimeField(
                        db_column="last_touched",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "properties",
                "db_table": "sachlage_eigenschaft",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Situation",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("turn_id", models.TextField()),
                ("user_id", models.TextField()),
                ("character_id", models.CharField(max_length=50)),
                ("topic", models.TextField(db_column="thema")),
                ("subject", models.TextField(db_column="gegenstand")),
                ("goal", models.TextField(db_column="nutzerziel")),
                ("manner", models.TextField(db_column="ausdrucksweise")),
                ("origin", models.TextField(db_column="herkunft")),
                ("things", models.JSONField(db_column="objekte")),
                (
                    "embedding",
                    pgvector.django.vector.VectorField(
                        db_column="embedding", dimensions=768, null=True
                    ),
                ),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="erstellt_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
            ],
            options={
                "db_table": "sachlage_verlauf",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="TurnLink",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("turn_id", models.CharField(max_length=100)),
                ("short_term_key", models.TextField(db_column="kzg_id")),
                (
                    "written_at",
                    models.DateTimeField(
                        db_column="erstellt_am",
                        db_default=models.Func(function="now", output_field=models.DateTimeField()),
                    ),
                ),
            ],
            options={
                "db_table": "verbindung",
                "abstract": False,
                "managed": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_id", models.TextField()),
                ("entity_id", models.IntegerField()),
                ("name", models.CharField(max_length=255, verbose_name="name")),
                ("merged_from_id", models.IntegerField(null=True)),
                ("active", models.BooleanField(default=True)),
            ],
            options={
                "verbose_name_plural": "aliases",
                "default_permissions": (),
                "indexes": [models.Index(fields=["user_id", "entity_id"], name="alias_of_entity")],
            },
        ),
        migrations.CreateModel(
            name="ShortTermEntry",
            fields=[
                ("user_id", models.TextField()),
                ("character_id", models.TextField()),
                ("key", models.TextField(primary_key=True, serialize=False)),
                ("id", models.BigIntegerField()),
                ("digest", models.TextField()),
                ("active", models.BooleanField()),
                ("expires_at", models.DateTimeField()),
                ("written_at", models.DateTimeField()),
                ("text", models.TextField()),
                ("observer", models.TextField()),
                ("emotion", models.TextField()),
                ("arousal", models.FloatField(null=True)),
                ("salience", models.FloatField(null=True)),
                ("turn_id", models.TextField()),
                (
                    "entity_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), size=None
                    ),
                ),
                (
                    "themes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                ("anchor_id", models.IntegerField(null=True)),
                ("broken_anchor", models.TextField(null=True)),
                ("has_entity_field", models.BooleanField()),
                ("has_theme_field", models.BooleanField()),
            ],
            options={
                "verbose_name_plural": "short-term entries",
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["id"], name="short_term_id"),
                    models.Index(
                        fields=["user_id", "character_id", "written_at", "id"],
                        name="short_term_new",
                    ),
                    models.Index(
                        fields=["user_id", "character_id", "expires_at", "id"],
                        name="short_term_end",
                    ),
                    models.Index(fields=["anchor_id"], name="short_term_anchor"),
                    models.Index(fields=["turn_id"], name="short_term_turn"),
                    django.contrib.postgres.indexes.GinIndex(
                        fastupdate=False, fields=["entity_ids"], name="short_term_entities"
                    ),
                    django.contrib.postgres.indexes.GinIndex(
                        fastupdate=False, fields=["themes"], name="short_term_themes"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Signature",
            fields=[
                ("user_id", models.TextField()),
                ("character_id", models.TextField()),
                ("node_id", models.IntegerField(primary_key=True, serialize=False)),
                ("bits", pgvector.django.bit.BitField(length=768, null=True)),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["user_id", "character_id"], name="signature_pair")
                ],
            },
        ),
        migrations.RunSQL("ALTER TABLE stores_shorttermentry SET UNLOGGED", migrations.RunSQL.noop),
    ]
