from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.changes.filters import JournalQuery
from memory.changes.serializers import ChangeSerializer, ItemSerializer, ReversalInput
from novaberg_admin.journal.entries import one_entry
from novaberg_admin.journal.models import Item
from novaberg_admin.journal.undo import redo, undo
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, next_url, paged, written
from novaberg_admin.web.inputs import without_blanks
from novaberg_admin.web.paging import Paging, page_of_rows


class Changes(PairAPI):
    @extend_schema(
        operation_id="changes_list",
        parameters=[JournalQuery.schema()],
        responses=list_of(ChangeSerializer),
    )
    def get(self, request: Request) -> Response:
        """The journal, newest first."""
        page = JournalQuery.read(without_blanks(request.query_params)).page(self.access)
        results = map(
            ChangeSerializer(context={"access": self.access}).to_representation, page.items
        )
        return Response({"results": list(results), "next": next_url(request, page.next)})


class OneChange(PairAPI):
    @extend_schema(responses=ChangeSerializer)
    def get(self, request: Request, id: int) -> Response:
        entry = one_entry(self.access, id)
        return Response(ChangeSerializer(entry, context={"access": self.access}).data)


class Items(PairAPI):
    @extend_schema(parameters=[Paging.schema()], responses=list_of(ItemSerializer))
    def get(self, request: Request, id: int) -> Response:
        """The rows that a change touched, with their values before and after."""
        items = Item.seen_by(self.access).filter(change=one_entry(self.access, id).change)
        page = page_of_rows(items, Paging.read(request.query_params), "id")
        return paged(request, page, ItemSerializer)


class Undo(PairAPI):
    @extend_schema(request=ReversalInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Take a change back. Undoing the change that this answers with is a redo."""
        return written(undo(self.access, id, ReversalInput.read(request.data).allow_conflict))


class Redo(PairAPI):
    @extend_schema(request=ReversalInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Make an undone change again."""
        return written(redo(self.access, id, ReversalInput.read(request.data).allow_conflict))


urlpatterns = [
    path("changes/", Changes.as_view(), name="api-changes"),
    path("changes/<int:id>/", OneChange.as_view(), name="api-change"),
    path("changes/<int:id>/items/", Items.as_view(), name="api-change-items"),
    path("changes/<int:id>/undo/", Undo.as_view(), name="api-undo"),
    path("changes/<int:id>/redo/", Redo.as_view(), name="api-redo"),
]
