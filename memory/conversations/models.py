from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import Index, Q

from novaberg_admin.scope import PairRow


class IndexedTurn(PairRow):
    """What finds a turn quickly, as Novaberg's log has no index for that. Disposable."""

    id = models.BigIntegerField(primary_key=True)
    """That of its row in the log."""
    written_at = models.DateTimeField()
    conversation_id = models.BigIntegerField()
    position = models.IntegerField()
    words = SearchVectorField(null=True)
    """The search terms of both sides. None until they have been read."""
    recalled = ArrayField(models.IntegerField(), null=True)

    heavy_fields = ("words", "recalled")

    class Meta:
        default_permissions = ()
        indexes = [
            Index(fields=["user_id", "character_id", "written_at", "id"], name="turn_time"),
            Index(
                fields=["user_id", "character_id", "written_at", "id"],
                name="turn_first",
                condition=Q(position=1),
            ),
            Index(fields=["conversation_id", "position"], name="turn_place"),
            Index(fields=["id"], name="turn_unread", condition=Q(words=None)),
            GinIndex(fields=["words"], name="turn_words", gin_pending_list_limit=512),
            GinIndex(fields=["recalled"], name="turn_recalled"),
        ]


class Progress(models.Model):
    """One row, which says how far the log has been indexed."""

    last_id = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ()
