from collections import Counter

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from novaberg_admin.access.grants import EVERYTHING, Access
from novaberg_admin.journal.values import Values
from novaberg_admin.scope import PairRow

SHARED = ""
"""The character of an item whose row all of the user's characters share."""


def characters_seen(access: Access) -> list[str]:
    return [access.character_id, SHARED] if access.sees_shared else [access.character_id]


class Change(PairRow):
    """One write, made in a pair. Its items may lie in the user's other pairs too."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.TextField()
    action = models.TextField()
    """In English, and translated when shown."""
    reverts = models.OneToOneField["Change | None"](
        "self", models.PROTECT, null=True, related_name="reverted_by"
    )
    first_id = models.BigIntegerField(null=True, db_index=True)
    """On an undo or redo: the change that began their chain."""
    is_undo = models.BooleanField(default=False)
    """False for a redo, which reverts an undo."""
    characters = ArrayField(models.TextField())
    tally = models.JSONField()
    """The number of rows touched, as [character, table, count]."""
    memories = models.JSONField(default=dict)
    """How many memories it changed, by character. A memory and its copies count as one."""
    caught_up = models.BooleanField(null=True)
    """False while its memories' copies lack the change. None if they never did."""
    gesture = models.TextField(null=True)
    """The `Idempotency-Key` of the request that made it."""

    items: "models.Manager[Item]"
    reverts_id: int | None

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["user_id", "id"], name="change_of_user"),
            models.Index(fields=["user_id", "character_id"], name="change_in_pair"),
            models.Index(fields=["id"], name="change_behind", condition=Q(caught_up=False)),
            models.Index(fields=["gesture"], name="change_of_gesture"),
        ]

    @classmethod
    def seen_by(cls, access: Access) -> "models.QuerySet[Change]":
        changes = cls.objects.of_user(access.user_id)
        return changes.filter(characters__overlap=characters_seen(access))

    @property
    def kind(self) -> str:
        return "undo" if self.is_undo else "redo" if self.reverts_id else "change"

    def as_its_curator(self) -> Access:
        """For what the worker does in consequence of this change."""
        return Access(self.user_id, self.character_id, self.actor, EVERYTHING)

    def edits_of(self, table: str) -> dict[int, tuple[Values, Values]]:
        """Each row's values before and after it, for a table whose keys are numbers."""
        edits: dict[int, tuple[Values, Values]] = {}
        for item in self.items.filter(table=table).order_by("pk"):
            first, last = edits.get(int(item.row), ({}, {}))
            edits[int(item.row)] = item.before | first, last | item.after
        return edits

    def counts(self, access: Access) -> Counter[str]:
        """Rows touched by table, as far as the reader may know."""
        counts: Counter[str] = Counter()
        for character, table, count in self.tally:
            if character in characters_seen(access):
                counts[table] += count
        return counts


class Item(models.Model):
    """The fields of one row that a change altered, before and after, as JSON."""

    STANDING = Q(change__is_undo=False, change__reverted_by__isnull=True)
    """Items of changes that are in effect."""

    change = models.ForeignKey[Change](Change, models.PROTECT, related_name="items")
    step = models.IntegerField()
    table = models.TextField()
    row = models.TextField()
    character_id = models.TextField()
    created = models.BooleanField()
    before = models.JSONField()
    after = models.JSONField()
    raw = models.JSONField(null=True)
    """How a field of `before` was stored, where writing it back would differ: NULL for `[]`."""
    is_copy = models.BooleanField(db_default=False)
    """Whether the row only followed another, as a twin follows its node."""
    is_gone = models.BooleanField(db_default=False)
    """Whether its short-term entry has left Redis."""

    change_id: int

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["table", "row"], name="item_of_row"),
            models.Index(
                fields=["row"], name="item_alive", condition=Q(table="kzg", is_gone=False)
            ),
        ]

    @classmethod
    def seen_by(cls, access: Access) -> "models.QuerySet[Item]":
        return cls.objects.filter(
            change__user_id=access.user_id, character_id__in=characters_seen(access)
        )


class PendingWrite(models.Model):
    """A write to Redis whose change hasn't committed yet. The commit deletes it."""

    user_id = models.TextField()
    table = models.TextField()
    edits = models.JSONField()
    raw = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()
