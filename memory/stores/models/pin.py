from django.db import models

from novaberg_admin.scope import PairRow


class Pin(PairRow):
    """A curator's word that a node never fades."""

    node_id = models.IntegerField()
    reinforced_at = models.DateTimeField()
    """The node's before it was pinned, for an undo."""
    frequency = models.IntegerField()
    """Likewise. It tells whether Novaberg has reinforced the node since."""
    active = models.BooleanField(default=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["node_id"], name="pin_of_node")]

    @classmethod
    def node_ids(cls) -> "models.QuerySet[Pin, int]":
        """For a subquery."""
        return cls.objects.filter(active=True).values_list("node_id", flat=True)
