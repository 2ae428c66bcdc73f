from django.contrib.postgres.fields import ArrayField
from django.db import models

from novaberg_admin.scope import PairRow


class Dismissal(PairRow):
    kind = models.TextField()
    subject = ArrayField(models.TextField())
    """What was looked at, such as the ids of two entities that are not the same."""
    active = models.BooleanField(default=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["user_id", "kind"], name="dismissal_of_kind")]
