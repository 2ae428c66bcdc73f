"""What the worker has found. It is derived, and a crash of PostgreSQL empties both tables."""

from django.db import models

from novaberg_admin.scope import PairRow


class Reading(PairRow):
    """A memory has been compared with the others, in the wording that has this digest."""

    identity = models.TextField()
    """Which a short-term entry shares with its node."""
    entry_key = models.TextField(null=True)
    """Of a short-term entry. A foreign key in the database deletes its reading along with it."""
    digest = models.BigIntegerField()
    group_id = models.BigIntegerField()
    """The same for memories that say the same."""
    awaits_vector = models.BooleanField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["identity", "user_id", "character_id"], name="reading_of_memory"
            )
        ]
        indexes = [
            models.Index(fields=["entry_key"], name="reading_entry"),
            models.Index(fields=["group_id"], name="reading_group"),
        ]


class Clash(PairRow):
    """Two groups that can't both be true. A group may be a single memory."""

    first_group = models.BigIntegerField()
    second_group = models.BigIntegerField()
    reason = models.TextField()
    matter = models.BigIntegerField(null=True)
    """Shared by all clashes between two places of one subject. Their first groups agree."""

    class Meta:
        default_permissions = ()
