from django.conf import settings
from django.db import models


class Invitation(models.Model):
    """An account's latest. Its id signs every link, so a new one ends all earlier links."""

    account = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()
