from typing import ClassVar, Self

from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import Index, Q, UniqueConstraint
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from memory.stores.models import columns
from memory.stores.models.columns import ACTIVE, ANCHOR_KEY, HAS_FOLLOW_UP
from memory.stores.models.visibility import WorldManager
from novaberg_admin.mirror import Mirror, optional
from novaberg_admin.scope import Scoped


class EntityType(models.TextChoices):
    """The types that a curator can give."""

    PERSON = "person", _("Person")
    PLACE = "ort", _("Place")
    ORGANISATION = "organisation", _("Organisation")
    ANIMAL = "tier", _("Animal")
    THING = "objekt", _("Thing")
    OTHER = "sonstiges", _("Other")

    @classmethod
    def of(cls, stored: str) -> str:
        """The user is a person too."""
        return cls.PERSON if stored == Entity.HUMAN else stored


_TYPE_LABELS = {
    **dict(EntityType.choices),
    "user": _("The user"),
    "gegenstand": _("Thing"),
    "thema": _("Topic"),
    "vorgang": _("Process"),
    "ereignis": _("Event"),
}


def type_label(stored: str) -> str:
    """For an entity's type or an object's class, both of which a language model may make up."""
    return str(_TYPE_LABELS.get(stored.lower()) or stored.replace("_", " ").capitalize())


class Entity(Mirror):
    HUMAN = "user"

    user_id = models.CharField(max_length=50)
    name = models.CharField(_("name"), max_length=255)
    type = models.CharField(_("type"), db_column="typ", max_length=50, db_default="sonstiges")
    summary = models.TextField(_("summary"), db_column="zusammenfassung", null=True)
    embedding = columns.embedding()
    search_text = SearchVectorField(db_column="suchtext", null=True)
    written_at = columns.stamp("t_created")
    valid_at = columns.moment("t_valid")
    invalid_at = columns.moment("t_invalid")
    active = columns.active()
    last_touched = columns.stamp("last_touched")
    follow_up_at = columns.follow_up()

    objects: ClassVar[WorldManager[Self]] = WorldManager()
    is_world = True
    heavy_fields = ("embedding", "search_text")

    class Meta(Mirror.Meta):
        db_table = "entitaeten"
        verbose_name_plural = "entities"
        indexes = [
            Index("active", name="entity_active", condition=ACTIVE),
            Index("user_id", "active", name="entity_user"),
            Index("user_id", Lower("name"), "active", name="entity_name"),
            Index("follow_up_at", name="entity_follow_up", condition=HAS_FOLLOW_UP),
            GinIndex("search_text", name="entity_search"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def type_label(self) -> str:
        return type_label(self.type)


class Fact(Mirror):
    user_id = models.CharField(max_length=50)
    character_id = models.CharField(max_length=50, db_default="nova")
    subject_id = models.IntegerField(db_column="subjekt_id")
    relation = models.CharField(db_column="attribut", max_length=255)
    object_id = models.IntegerField(db_column="objekt_id", null=True)
    object_value = models.TextField(db_column="objekt_wert", null=True)
    text = models.TextField(_("text"), db_column="fakt_text")
    embedding = columns.embedding()
    written_at = columns.stamp("t_created")
    valid_at = columns.moment("t_valid")
    invalid_at = columns.moment("t_invalid")
    active = columns.active()
    last_touched = columns.stamp("last_touched")
    follow_up_at = columns.follow_up()
    origin = optional(models.TextField(db_column="herkunft"))
    single_valued = optional(models.BooleanField(db_column="einwertig"))
    anchor_id = optional(columns.anchor())
    strength = optional(models.FloatField(db_column="staerke_decay"))
    decayed_at = optional(columns.stamp("decay_am"))

    heavy_fields = ("embedding",)
    references = {
        **ANCHOR_KEY,
        "subject_id": ("stores.Entity", "NO ACTION"),
        "object_id": ("stores.Entity", "NO ACTION"),
    }

    class Meta(Mirror.Meta):
        db_table = "fakten"
        constraints = [
            UniqueConstraint(
                *("user_id", "character_id", "subject_id", "relation"),
                name="fact_single_valued",
                condition=Q(active=True, single_valued=True),
            )
        ]
        indexes = [
            Index("active", name="fact_active", condition=ACTIVE),
            Index("object_id", "active", name="fact_object", condition=Q(object_id__isnull=False)),
            Index("subject_id", "active", name="fact_subject"),
            Index("subject_id", "relation", "active", name="fact_relation"),
            Index("user_id", "character_id", name="fact_pair", condition=ACTIVE),
            Index("follow_up_at", name="fact_follow_up", condition=HAS_FOLLOW_UP),
        ]


class Alias(Scoped):
    """Another name of an entity. Novaberg has none, so we keep them."""

    user_id = models.TextField()
    entity_id = models.IntegerField()
    name = models.CharField(_("name"), max_length=255)
    merged_from_id = models.IntegerField(null=True)
    """The entity that had this name, if a merge made it an alias."""
    active = models.BooleanField(default=True)

    objects: ClassVar[WorldManager[Self]] = WorldManager()
    is_world = True

    class Meta:
        default_permissions = ()
        verbose_name_plural = "aliases"
        indexes = [Index(fields=["user_id", "entity_id"], name="alias_of_entity")]

    def __str__(self) -> str:
        return self.name
