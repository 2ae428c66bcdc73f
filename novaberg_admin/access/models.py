from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

EVERY_CHARACTER = "*"


class Role(models.TextChoices):
    VIEWER = "viewer", _("Viewer")
    CURATOR = "curator", _("Curator")


class Grant(models.Model):
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="grants")
    user_id = models.CharField(_("user"), max_length=255)
    character_id = models.CharField(_("character"), max_length=255)
    role = models.CharField(_("role"), max_length=10, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["account", "user_id", "character_id"], name="one_grant_per_pair"
            )
        ]

    def __str__(self) -> str:
        return f"{self.user_id}/{self.character_id}:{self.role}"
