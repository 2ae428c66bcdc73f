from typing import Any

from django.urls import path
from django.utils.timezone import localtime
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from novaberg_admin.access.grants import Access
from novaberg_admin.journal.entries import Entry, entries_page, one_entry
from novaberg_admin.journal.models import Item
from novaberg_admin.journal.undo import redo, undo
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, listed, written
from novaberg_admin.web.inputs import OldIdPaging, valid


class ChangeSerializer(serializers.Serializer[None]):
    id = serializers.IntegerField()
    at = serializers.DateTimeField()
    actor = serializers.CharField()
    action = serializers.CharField()
    kind = serializers.ChoiceField(["change", "undo", "redo"])
    reverts = serializers.IntegerField(allow_null=True)
    undone = serializers.BooleanField()
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Rows by table.")


class ItemSerializer(serializers.Serializer[None]):
    table = serializers.CharField()
    row = serializers.CharField()
    created = serializers.BooleanField()
    before = serializers.DictField()
    after = serializers.DictField()


class Changes(PairAPI):
    @extend_schema(
        operation_id="changes_list", parameters=[OldIdPaging], responses=list_of(ChangeSerializer)
    )
    def get(self, request: Request) -> Response:
        """The journal, newest first."""
        paging = valid(OldIdPaging, request.query_params)
        entries, cursor = entries_page(self.access, paging.get("cursor"), paging["limit"])
        return listed(request, [_change(self.access, entry) for entry in entries], cursor)


class OneChange(PairAPI):
    @extend_schema(responses=ChangeSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(_change(self.access, one_entry(self.access, id)))


class Items(PairAPI):
    @extend_schema(parameters=[OldIdPaging], responses=list_of(ItemSerializer))
    def get(self, request: Request, id: int) -> Response:
        """The rows that a change touched, with their values before and after."""
        paging = valid(OldIdPaging, request.query_params)
        items = Item.seen_by(self.access).filter(
            change=one_entry(self.access, id).change, pk__gt=paging.get("cursor", 0)
        )
        rows = list(
            items.order_by("pk").values("id", *ItemSerializer().fields)[: paging["limit"] + 1]
        )
        page = rows[: paging["limit"]]
        return listed(request, page, page[-1]["id"] if len(rows) > len(page) else None)


class Undo(PairAPI):
    @extend_schema(request=None, responses=WrittenSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Take a change back. Undoing the change that this answers with is a redo."""
        return written(undo(self.access, id))


class Redo(PairAPI):
    @extend_schema(request=None, responses=WrittenSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Make an undone change again."""
        return written(redo(self.access, id))


def _change(access: Access, entry: Entry) -> dict[str, Any]:
    change = entry.change
    return {
        "id": change.pk,
        "at": localtime(change.at),
        "actor": change.actor,
        "action": change.action,
        "kind": change.kind,
        "reverts": change.reverts_id,
        "undone": entry.undone,
        "counts": change.counts(access),
    }


urlpatterns = [
    path("changes/", Changes.as_view(), name="api-changes"),
    path("changes/<int:id>/", OneChange.as_view(), name="api-change"),
    path("changes/<int:id>/items/", Items.as_view(), name="api-change-items"),
    path("changes/<int:id>/undo/", Undo.as_view(), name="api-undo"),
    path("changes/<int:id>/redo/", Redo.as_view(), name="api-redo"),
]
