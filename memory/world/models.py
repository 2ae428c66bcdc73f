"""What a curator has looked at and found in order, so that it isn't offered again."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from novaberg_admin.scope import PairRow, Scoped


class DistinctEntities(Scoped):
    user_id = models.TextField(db_index=True)
    lower_id = models.IntegerField()
    higher_id = models.IntegerField()
    active = models.BooleanField(default=True)

    is_world = True

    class Meta:
        default_permissions = ()
        verbose_name_plural = "distinct entities"


class DistinctThemes(PairRow):
    names = ArrayField(models.TextField())
    active = models.BooleanField(default=True)

    class Meta:
        default_permissions = ()
        verbose_name_plural = "distinct themes"

    def __str__(self) -> str:
        return " ≠ ".join(self.names)


class KeptFact(PairRow):
    fact_id = models.IntegerField(db_index=True)
    active = models.BooleanField(default=True)

    class Meta:
        default_permissions = ()
