from django.db import models

from novaberg_admin.scope import PairRow


class Succession(PairRow):
    """A retired memory and one that stands in its place, each by its reference."""

    retired = models.TextField()
    successor = models.TextField()
    active = models.BooleanField(default=True)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["retired"], name="succession_retired"),
            models.Index(fields=["successor"], name="succession_successor"),
        ]


class Withdrawal(models.Model):
    """A node of ours whose making was undone, and whose embedding is therefore reversed."""

    node_id = models.IntegerField(primary_key=True)
    digest = models.TextField()
    """Of the reversed embedding. It tells whether that has been renewed since."""

    class Meta:
        default_permissions = ()
