from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import Index, UniqueConstraint
from django.utils.translation import gettext_lazy as _

from memory.stores.models import columns
from memory.stores.models.columns import ACTIVE, ANCHOR_KEY
from novaberg_admin.mirror import Mirror, optional


class Node(Mirror):
    """A long-term memory."""

    source_key = models.TextField(db_column="kzg_quell_key", unique=True)
    user_id = models.TextField()
    character_id = models.CharField(max_length=50, db_default="nova")
    observer = models.CharField(db_column="beobachter", max_length=20, db_default="user")
    text = models.TextField(_("text"), db_column="inhalt")
    embedding = columns.embedding()
    dimension = models.TextField()
    raw_weight = models.FloatField(db_column="gewicht_roh")
    weight = models.FloatField(_("weight"), db_column="gewicht_absolut")
    decayed_weight = models.FloatField(db_column="gewicht_decay")
    frequency = models.IntegerField(db_column="haeufigkeit", db_default=1)
    active = columns.active()
    promoted_at = columns.stamp("erstellt_am")
    reinforced_at = columns.stamp("verstaerkt_am")
    decayed_at = columns.stamp("decay_am")
    written_at = models.DateTimeField(db_column="kzg_erstellt_am")
    themes = columns.texts("themen")
    kind = models.CharField(db_column="gedaechtnistyp", max_length=20, null=True)
    entity_ids = columns.integers("entitaet_ids")
    anchor_id = columns.anchor()
    emotion = models.TextField(db_default="")
    arousal = models.FloatField(db_default=0.5)
    direction = models.TextField(db_column="emotions_vektor", db_default="")
    intentions = models.TextField(db_column="intentionen", db_default="[]")
    mode = models.TextField(db_column="modus", db_default="")
    speech_style = models.TextField(db_column="sprach_stil", db_default="")
    relationship = models.TextField(db_column="beziehungs_dynamik", db_default="")
    tone = models.TextField(db_default="")

    heavy_fields = ("embedding",)
    references = ANCHOR_KEY

    class Meta(Mirror.Meta):
        db_table = "lzg_knoten"
        indexes = [
            Index("written_at", name="node_written"),
            Index("anchor_id", name="node_anchor"),
            Index("user_id", name="node_user"),
            Index("user_id", "character_id", name="node_pair", condition=ACTIVE),
            GinIndex("entity_ids", name="node_entities"),
            GinIndex("themes", name="node_themes"),
        ]


class Edge(Mirror):
    """An association. It has no pair of its own, so scope both of its ends."""

    a = columns.link("Node", "knoten_a_id")
    b = columns.link("Node", "knoten_b_id")
    raw_weight = models.FloatField(db_column="gewicht_roh")
    weight = models.FloatField(db_column="gewicht_absolut")
    written_at = columns.stamp("erstellt_am")
    reasons = columns.texts("verbindungs_gruende")
    shared_entity_ids = columns.integers("geteilte_entitaet_ids")
    shared_themes = columns.texts("geteilte_themen")
    days_apart = models.IntegerField(db_column="timeline_naehe_tage", null=True)
    similarity = models.FloatField(db_column="embedding_cosine_initial", null=True)
    layers = models.IntegerField(db_column="anzahl_schichten", db_default=1)

    owner = "a"
    references = {"a_id": ("stores.Node", "CASCADE"), "b_id": ("stores.Node", "CASCADE")}

    class Meta(Mirror.Meta):
        db_table = "lzg_kanten"
        constraints = [UniqueConstraint("a", "b", name="edge_ends")]
        indexes = [
            Index("a", name="edge_a"),
            Index("b", name="edge_b"),
            GinIndex("shared_entity_ids", name="edge_entities"),
            GinIndex("shared_themes", name="edge_themes"),
            GinIndex("reasons", name="edge_reasons"),
        ]


class Note(Mirror):
    OPEN = "aktiv"
    ARCHIVED = "archiviert"
    SUMMARY_WORDS = 20
    LONGEST_SUMMARY = 200

    user_id = models.TextField()
    character_id = optional(models.CharField(max_length=50))
    name = models.TextField()
    type = models.TextField(db_column="typ")
    text = models.TextField(_("text"))
    due_at = columns.moment("faellig_am")
    status = models.TextField(db_default=OPEN)
    written_at = columns.stamp("created_at")
    updated_at = columns.stamp("updated_at")
    summary = models.CharField(
        _("summary"), db_column="zusammenfassung", max_length=LONGEST_SUMMARY, null=True
    )
    themes = columns.texts("themen", null=True)
    entity_ids = columns.integers("entitaet_ids", null=True)
    active = columns.active()
    last_touched = columns.stamp("last_touched")
    follow_up_at = columns.follow_up()
    search_text = SearchVectorField(db_column="suchtext", null=True)
    anchor_id = columns.anchor()

    heavy_fields = ("search_text",)
    references = ANCHOR_KEY

    class Meta(Mirror.Meta):
        db_table = "notizen"
        indexes = [
            Index("anchor_id", name="note_anchor"),
            Index("user_id", "status", name="note_status"),
            Index("user_id", "type", name="note_type"),
            GinIndex("entity_ids", name="note_entities"),
            GinIndex("themes", name="note_themes"),
        ]

    @classmethod
    def summary_of(cls, text: str) -> str:
        """By Novaberg's rule. The companion reads this in every turn, and not the text."""
        words = text.split()
        if len(words) <= cls.SUMMARY_WORDS and len(text) <= cls.LONGEST_SUMMARY:
            return text
        return " ".join(words[: cls.SUMMARY_WORDS])[: cls.LONGEST_SUMMARY - 3] + "..."
