from typing import Annotated

from rest_framework import serializers

from novaberg_admin.journal.entries import Entry
from novaberg_admin.journal.models import Item
from novaberg_admin.web.inputs import Input


class ReversalInput(Input):
    allow_conflict: Annotated[
        bool, serializers.BooleanField(help_text="Accept an overlap of appointments.")
    ] = False


class ChangeSerializer(serializers.Serializer[Entry]):
    """It needs the reader's `access` in its context."""

    id = serializers.IntegerField(source="change.pk")
    at = serializers.DateTimeField(source="change.at")
    actor = serializers.CharField(source="change.actor")
    action = serializers.CharField(source="change.action")
    kind = serializers.ChoiceField(["change", "undo", "redo"], source="change.kind")
    reverts = serializers.IntegerField(source="change.reverts_id", allow_null=True)
    undone = serializers.BooleanField()
    counts = serializers.SerializerMethodField(help_text="Rows by table.")

    def get_counts(self, entry: Entry) -> dict[str, int]:
        return entry.change.counts(self.context["access"])


class ItemSerializer(serializers.Serializer[Item]):
    id = serializers.IntegerField()
    table = serializers.CharField()
    row = serializers.CharField()
    created = serializers.BooleanField()
    before = serializers.DictField()
    after = serializers.DictField()
