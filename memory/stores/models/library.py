from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import Index, UniqueConstraint

from memory.stores.models import columns
from memory.stores.models.columns import ACTIVE
from novaberg_admin.mirror import Mirror


class Knowledge(Mirror):
    """What the companion has researched by itself."""

    path = models.TextField(db_column="dateipfad", unique=True)
    user_id = models.TextField()
    character_id = models.CharField(max_length=50)
    observer = models.CharField(db_column="beobachter", max_length=20)
    topic = models.TextField(db_column="thema")
    summary = models.TextField(db_column="zusammenfassung")
    embedding = columns.embedding("themen_embedding")
    type = models.CharField(db_column="typ", max_length=20)
    mode = models.CharField(db_column="modus", max_length=20)
    status = models.CharField(max_length=30, null=True)
    first_salience = models.FloatField(db_column="salienz_anfang")
    raw_weight = models.FloatField(db_column="gewicht_roh")
    weight = models.FloatField(db_column="gewicht_absolut")
    decayed_weight = models.FloatField(db_column="gewicht_decay")
    frequency = models.IntegerField(db_column="haeufigkeit", db_default=1)
    active = columns.active()
    written_at = columns.stamp("erstellt_am")
    reinforced_at = columns.stamp("verstaerkt_am")
    decayed_at = columns.stamp("decay_am")
    entity_ids = columns.integers("entitaet_ids", null=True)
    anchor_id = columns.anchor()
    keywords = columns.texts("stichwoerter", null=True)
    search_text = SearchVectorField(db_column="suchtext", null=True)

    heavy_fields = ("embedding", "search_text")

    class Meta(Mirror.Meta):
        db_table = "autonomous_wissen"
        verbose_name_plural = "knowledge"
        indexes = [
            Index("user_id", "character_id", "type", name="knowledge_pair", condition=ACTIVE),
            GinIndex("search_text", name="knowledge_search"),
        ]


class Folder(Mirror):
    """A root that Novaberg indexes files under."""

    user_id = models.TextField()
    character_id = models.CharField(max_length=50, db_default="nova")
    path = models.TextField(db_column="pfad")
    label = models.TextField(db_column="bezeichnung", null=True)
    ownership = models.TextField(db_column="eigentum", db_default="nutzer")
    active = columns.active()
    written_at = columns.stamp("erstellt_am")
    changed_at = columns.moment("geaendert_am")

    class Meta(Mirror.Meta):
        db_table = "dateien_wurzeln"
        constraints = [UniqueConstraint("user_id", "character_id", "path", name="folder_path")]
        indexes = [Index("user_id", "character_id", "active", name="folder_pair")]


class File(Mirror):
    folder = columns.link("Folder", "wurzel_id")
    path = models.TextField(db_column="pfad")
    name = models.TextField()
    topic = models.TextField(db_column="thema", null=True)
    summary = models.TextField(db_column="zusammenfassung", null=True)
    keywords = columns.texts("stichwoerter", null=True)
    embedding = columns.embedding("themen_embedding")
    structure = models.JSONField(db_column="struktur", null=True)
    size = models.BigIntegerField(db_column="groesse", null=True)
    lines = models.IntegerField(db_column="zeilen", null=True)
    content_hash = models.TextField(db_column="inhalt_hash")
    changed_at = columns.moment("geaendert_am")
    written_at = columns.stamp("indiziert_am")
    active = columns.active()
    vanished_at = columns.moment("verschwunden_am")
    entity_ids = columns.integers("entitaet_ids", null=True)
    anchor_id = columns.anchor()
    search_text = SearchVectorField(db_column="suchtext", null=True)
    learned_hash = models.TextField(db_column="zuletzt_gelernt_hash", null=True)

    owner = "folder"
    heavy_fields = ("embedding", "search_text", "structure")
    references = {"folder_id": ("stores.Folder", "NO ACTION")}

    class Meta(Mirror.Meta):
        db_table = "dateien_index"
        constraints = [UniqueConstraint("folder", "path", name="file_path")]
        indexes = [
            Index("folder", "active", name="file_folder"),
            GinIndex("search_text", name="file_search"),
        ]
