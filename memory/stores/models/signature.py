from django.db import models
from pgvector.django import BitField

from memory.stores.models.columns import DIMENSIONS
from novaberg_admin.scope import PairRow


class Signature(PairRow):
    """The signs of a node's embedding: a 32nd of its size, and enough to shortlist neighbours."""

    node_id = models.IntegerField(primary_key=True)
    bits = BitField(length=DIMENSIONS, null=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["user_id", "character_id"], name="signature_pair")]
