from django.db import models

from novaberg_admin.scope import PairRow


class TalliedBlock(PairRow):
    """One role's turns of about a month, counted. Disposable: the log can give it again."""

    role = models.TextField()
    start = models.DateTimeField()
    source = models.TextField()
    """What it was counted from. If that differs now, it is counted again."""
    tallies = models.JSONField()
    flaws = models.JSONField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["user_id", "character_id", "role", "start"], name="block_of_role"
            )
        ]
