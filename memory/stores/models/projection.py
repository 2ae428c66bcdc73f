from datetime import UTC, datetime

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Index

from novaberg_admin.scope import PairRow


class ShortTermEntry(PairRow):
    """A disposable copy of one hash in Redis, so that SQL can list it beside the other stores."""

    NEVER = datetime(9000, 1, 1, tzinfo=UTC)

    key = models.TextField(primary_key=True)
    id = models.BigIntegerField()
    digest = models.TextField()
    active = models.BooleanField()
    expires_at = models.DateTimeField()
    written_at = models.DateTimeField()
    text = models.TextField()
    observer = models.TextField()
    emotion = models.TextField()
    arousal = models.FloatField(null=True)
    salience = models.FloatField(null=True)
    turn_id = models.TextField()
    entity_ids = ArrayField(models.IntegerField())
    themes = ArrayField(models.TextField())
    anchor_id = models.IntegerField(null=True)
    broken_anchor = models.TextField(null=True)
    """An empty or non-numeric anchor field, which hides the entry from Novaberg."""
    has_entity_field = models.BooleanField()
    has_theme_field = models.BooleanField()
    flaw = models.TextField(db_default="")
    """Why the row isn't quite the hash: `encoding`, an overlong `theme`, or `unreadable`."""

    class Meta:
        default_permissions = ()
        verbose_name_plural = "short-term entries"
        indexes = [
            Index(fields=["id"], name="short_term_id"),
            Index(fields=["user_id", "character_id", "written_at", "id"], name="short_term_new"),
            Index(fields=["user_id", "character_id", "expires_at", "id"], name="short_term_end"),
            Index(fields=["anchor_id"], name="short_term_anchor"),
            Index(fields=["turn_id"], name="short_term_turn"),
            GinIndex(fields=["entity_ids"], name="short_term_entities", fastupdate=False),
            GinIndex(fields=["themes"], name="short_term_themes", fastupdate=False),
        ]

    @classmethod
    def installed(cls) -> bool:
        return bool(settings.REDIS_URL)
