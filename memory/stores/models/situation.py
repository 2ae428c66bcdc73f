"""The things under discussion, and what has been said of them."""

from django.db import models
from django.db.models import UniqueConstraint

from memory.stores.models import columns
from memory.stores.models.columns import ACTIVE, ANCHOR_KEY
from memory.stores.models.world import type_label
from novaberg_admin.mirror import Mirror


class Situation(Mirror):
    turn_id = models.TextField()
    user_id = models.TextField()
    character_id = models.CharField(max_length=50)
    topic = models.TextField(db_column="thema")
    subject = models.TextField(db_column="gegenstand")
    goal = models.TextField(db_column="nutzerziel")
    manner = models.TextField(db_column="ausdrucksweise")
    origin = models.TextField(db_column="herkunft")
    things = models.JSONField(db_column="objekte")
    embedding = columns.embedding()
    written_at = columns.stamp("erstellt_am")

    heavy_fields = ("embedding",)

    class Meta(Mirror.Meta):
        db_table = "sachlage_verlauf"


class Object(Mirror):
    BY_CURATOR = "kurator"

    user_id = models.TextField()
    character_id = models.CharField(max_length=50)
    name = models.TextField()
    name_key = models.TextField(db_column="name_schluessel")
    category = models.TextField(db_column="klasse", null=True)
    entity_id = models.IntegerField(db_column="entitaet_id", null=True)
    bound_by = models.TextField(db_column="entitaet_bindung", null=True)
    written_at = columns.stamp("erstellt_am")
    last_touched = columns.stamp("last_touched")

    references = {"entity_id": ("stores.Entity", "SET NULL")}

    class Meta(Mirror.Meta):
        db_table = "sachlage_objekt"
        constraints = [UniqueConstraint("user_id", "character_id", "name_key", name="object_name")]

    @property
    def category_label(self) -> str:
        return type_label(self.category or "")


class ObjectTurn(Mirror):
    situation = columns.link("Situation", "verlauf_id")
    object = columns.link("Object", "objekt_id", related_name="turns")
    turn_id = models.TextField()
    acute = models.BooleanField(db_column="akut")
    written_at = columns.stamp("erstellt_am")

    owner = "object"
    references = {
        "situation_id": ("stores.Situation", "RESTRICT"),
        "object_id": ("stores.Object", "RESTRICT"),
    }

    class Meta(Mirror.Meta):
        db_table = "sachlage_objekt_turn"
        constraints = [UniqueConstraint("situation", "object", name="object_turn")]


class Property(Mirror):
    object = columns.link("Object", "objekt_id", related_name="properties")
    name = models.TextField(db_column="eigenschaft")
    name_key = models.TextField(db_column="eigenschaft_schluessel")
    value = models.TextField(db_column="wert")
    speaker = models.TextField(db_column="sprecher", null=True)
    source = models.JSONField(db_column="quelle", null=True)
    turn_id = models.TextField()
    confirmed_turn_id = models.TextField(db_column="bestaetigt_turn_id")
    anchor_id = columns.anchor()
    active = columns.active()
    written_at = columns.stamp("t_valid")
    invalid_at = columns.moment("t_invalid")
    replaced_by_id = models.IntegerField(db_column="abgeloest_durch", null=True)
    last_touched = columns.stamp("last_touched")

    owner = "object"
    references = {
        **ANCHOR_KEY,
        "object_id": ("stores.Object", "RESTRICT"),
        "replaced_by_id": ("stores.Property", "SET NULL"),
    }

    class Meta(Mirror.Meta):
        db_table = "sachlage_eigenschaft"
        verbose_name_plural = "properties"
        constraints = [
            UniqueConstraint("object", "name_key", name="property_name", condition=ACTIVE)
        ]
