from django.db import models
from django.db.models import F, Index

from memory.stores.models import columns
from novaberg_admin.mirror import Mirror


class TurnLink(Mirror):
    """From a turn to a short-term key and a node. It has no pair, so scope what it leads to."""

    turn_id = models.CharField(max_length=100)
    short_term_key = models.TextField(db_column="kzg_id")
    node = columns.link("Node", "lzg_id", null=True)
    written_at = columns.stamp("erstellt_am")

    owner = "node"
    references = {"node_id": ("stores.Node", "SET NULL")}

    class Meta(Mirror.Meta):
        db_table = "verbindung"
        indexes = [
            Index("short_term_key", name="link_key"),
            Index("node", name="link_node"),
            Index("turn_id", name="link_turn"),
        ]


class LogRow(Mirror):
    TURN = "turn_roh"
    OWN_IMPULSE = "eigener_impuls"
    """The origin of a turn in which the character spoke first."""

    id = models.BigAutoField(primary_key=True)
    written_at = columns.stamp("erstellt_am")
    turn_id = models.CharField(max_length=100)
    span_id = models.UUIDField(null=True)
    source = models.CharField(db_column="quelle", max_length=50)
    node = models.CharField(max_length=50)
    kind = models.CharField(db_column="art", max_length=30)
    content = models.JSONField(db_column="inhalt")
    user_id = models.CharField(max_length=50, null=True)
    character_id = models.CharField(max_length=50, null=True)

    class Meta(Mirror.Meta):
        db_table = "pipeline_log"
        indexes = [
            Index(F("written_at").desc(), name="log_written"),
            Index("node", "kind", name="log_kind"),
            Index("span_id", name="log_span"),
            Index("turn_id", name="log_turn"),
            Index("user_id", "character_id", name="log_pair"),
        ]
