from django.db import models
from django.utils.translation import gettext_lazy as _

from novaberg_admin.scope import PairRow


class Reason(models.TextChoices):
    FALSE = "false", _("It is false")
    OUTDATED = "outdated", _("It is outdated")
    REPEAT = "repeat", _("It repeats another")
    PRIVATE = "private", _("It is private")


class StandingOrder(PairRow):
    """A curator's word that a memory stays retired, whatever Novaberg does."""

    memory = models.TextField()
    """Its identity, which a short-term entry shares with its node."""
    reason = models.TextField(_("reason"), choices=Reason)
    actor = models.TextField()
    active = models.BooleanField(default=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["user_id", "memory"], name="order_of_memory")]

    def __str__(self) -> str:
        return str(Reason(self.reason).label)
