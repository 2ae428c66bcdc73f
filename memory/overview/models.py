from django.conf import settings
from django.db import models

from novaberg_admin.scope import PairRow


class Visit(PairRow):
    """When an account last looked at a pair's overview."""

    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    seen_at = models.DateTimeField()
    previous_at = models.DateTimeField(null=True)
    """The end of the visit before this one."""

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["account", "user_id", "character_id"], name="visit_of_account"
            )
        ]
