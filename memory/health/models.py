from django.db import models

from novaberg_admin.scope import PairRow


class Dismissal(PairRow):
    """A finding that a curator has looked at, and wants left as it is."""

    check_name = models.TextField()
    finding = models.TextField()
    active = models.BooleanField(default=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["user_id", "character_id"], name="dismissal_in_pair")]
