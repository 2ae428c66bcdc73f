from django.db import models
from pgvector.django import BitField

from memory.stores.models.columns import DIMENSIONS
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
    made_of = models.JSONField(null=True)
    """While no Ollama is set, on a row's first: the values that its vector stands for."""

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["table", "row"], name="renewal_of_row")]


class Sleeper(PairRow):
    """An inactive node whose edges we may have deleted. Novaberg revives it without any."""

    node_id = models.IntegerField(primary_key=True)

    class Meta:
        default_permissions = ()


class Signature(PairRow):
    """A memory's embedding in small. It is derived, and a crash of PostgreSQL empties the table.

    The worker adds the column `half`, which holds the unit vector in half precision.
    """

    store = models.TextField()
    number = models.BigIntegerField()
    entry_key = models.TextField(null=True)
    """Of a short-term entry. A foreign key in the database deletes its signature along with it."""
    bits = BitField(length=DIMENSIONS)
    """The vector's signs."""

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["user_id", "character_id", "store", "number"],
                include=["bits"],
                name="signature_of_memory",
            )
        ]
        indexes = [
            models.Index(fields=["entry_key"], name="signature_entry"),
            # Not in the usual order, by which `known_pairs` would take signatures for memories.
            models.Index(
                fields=["character_id", "user_id", "id"],
                include=["number", "bits"],
                condition=models.Q(store="lzg"),
                name="signature_of_nodes",
            ),
        ]
