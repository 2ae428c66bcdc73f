"""The search index. It is derived, and a crash of PostgreSQL empties both of its tables."""

from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models


class Words(models.Model):
    """A memory's terms. It has no pair, and is only ever asked for ids to look up in one."""

    name = models.TextField(primary_key=True)
    """The memory's store and its key there."""
    store = models.TextField()
    number = models.BigIntegerField()
    digest = models.BigIntegerField()
    terms = SearchVectorField()
    entry_key = models.TextField(null=True)
    """Of a short-term entry. A foreign key in the database deletes its words along with it."""

    class Meta:
        default_permissions = ()
        indexes = [
            GinIndex(fields=["terms"], name="words_terms"),
            models.Index(fields=["entry_key"], name="words_entry"),
        ]


class Progress(models.Model):
    """All of a store's rows that were written before the horizon have their words."""

    store = models.TextField(primary_key=True)
    horizon = models.BigIntegerField()
    written_by = models.BigIntegerField()
    """This row's transaction. A restore from a dump changes that, which voids the horizon."""

    class Meta:
        default_permissions = ()
