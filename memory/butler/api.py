"""The queue, decisions and suggestions."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.butler.actions.decisions import DECIDE, reject
from memory.butler.inputs import DecisionInput, RejectionInput
from memory.butler.queue import Queue, QueueInput
from memory.butler.serializers import SuggestionsSerializer
from memory.butler.suggestions import suggest
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.knowledge import Knowledge
from memory.query import lookup
from memory.query.filters import Filters
from memory.ui.serializers import MemorySerializer, paged_memories
from novaberg_admin.carriers import Axis
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, written
from novaberg_admin.web.paging import Paging


class Waiting(PairAPI):
    @extend_schema(
        parameters=[Filters.schema(), QueueInput.schema(), Paging.schema()],
        responses=list_of(MemorySerializer),
    )
    def get(self, request: Request) -> Response:
        """Loose memories, the lasting ones first. `missing` asks for one axis instead.

        Stores other than lzg, kzg and note are listed if both `store` and `missing` ask for them.
        """
        queue = Queue.read(self.access, request.query_params)
        return paged_memories(request, queue.page(Paging.read(request.query_params)))


class Decisions(PairAPI):
    @extend_schema(request=DecisionInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Leave memories loose on some axes, put them off for seven days, or reopen them."""
        asked = DecisionInput.read(request.data)
        return written(DECIDE[asked.decision](self.access, asked.refs, asked.axes))


class Rejections(PairAPI):
    @extend_schema(request=RejectionInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Never make these suggestions for this memory again."""
        asked = RejectionInput.read(request.data)
        return written(reject(self.access, asked.ref, asked.keys))


class Suggestions(PairAPI):
    @extend_schema(responses=SuggestionsSerializer)
    def get(self, request: Request, ref: str) -> Response:
        """Magnets that the memory might have, best first."""
        memory = lookup.memory(self.access, ref)
        found = suggest(Evidence(Knowledge(self.access, [memory]), memory))
        return Response(SuggestionsSerializer({axis: found.get(axis, []) for axis in Axis}).data)


urlpatterns = [
    path("queue/", Waiting.as_view(), name="api-queue"),
    path("queue/decisions/", Decisions.as_view(), name="api-queue-decisions"),
    path("queue/rejections/", Rejections.as_view(), name="api-queue-rejections"),
    path("memories/<str:ref>/suggestions/", Suggestions.as_view(), name="api-suggestions"),
]
