from django.db import models

from novaberg_admin.scope import PairRow


class Renewal(PairRow):
    """Something that is still to be derived anew from a row. A row may have several."""

    class Kind(models.TextChoices):
        EMBEDDING = "embedding"
        EDGES = "edges"

    kind = models.TextField(choices=Kind)
    table = models.TextField()
    row = models.TextField()
    """Both as the journal names them."""
    failed_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["table", "row"], name="renewal_of_row")]
