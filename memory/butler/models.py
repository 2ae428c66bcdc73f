"""What curators have told the butler."""

from collections.abc import Iterable
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from memory.query.memories import Memory
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis
from novaberg_admin.scope import PairRow

LEFT = {axis: f"left_{axis}" for axis in Axis}


class Decision(PairRow):
    """What curators have told the butler about one memory."""

    identity = models.TextField()
    """The memory's, which outlasts its promotion to a node."""
    left_entity = models.BooleanField(_("needs no entity"), db_default=False)
    left_time = models.BooleanField(_("needs no time"), db_default=False)
    left_theme = models.BooleanField(_("needs no theme"), db_default=False)
    later_until = models.DateTimeField(_("put off until"), null=True)
    card_only = models.BooleanField(_("kept out of “accept all”"), db_default=False)
    rejected = ArrayField(models.TextField(), verbose_name=_("rejected suggestions"), db_default=[])
    """Digests, so that no word of a short-term entry outlives it here."""

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["user_id", "character_id", "identity"], name="decision_of_memory"
            )
        ]

    @classmethod
    def on(cls, access: Access, memories: Iterable[Memory]) -> dict[str, Self]:
        """By identity."""
        rows = cls.objects.of(access).filter(identity__in=[memory.identity for memory in memories])
        return {row.identity: row for row in rows}

    def leaves(self, axis: Axis) -> bool:
        return bool(getattr(self, LEFT[axis]))
