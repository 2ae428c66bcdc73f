from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.bundles.export import MEDIA_TYPES, ExportInput, download
from memory.bundles.serializers import FacetsSerializer
from memory.query.facets import facets, top_entities
from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.ui.serializers import MemorySerializer, paged_memories
from novaberg_admin.web.api import PairAPI, list_of
from novaberg_admin.web.paging import Paging

MOST_FACET_VALUES = 100


class Memories(PairAPI):
    @extend_schema(
        operation_id="memories_list",
        parameters=[Filters.schema(), Paging.schema()],
        responses=list_of(MemorySerializer),
    )
    def get(self, request: Request) -> Response:
        """The memories of all stores that match, by default the newest first."""
        selection = Selection(self.access, Filters.read(request.query_params))
        return paged_memories(request, selection.paged(Paging.read(request.query_params)))


class FacetCounts(PairAPI):
    @extend_schema(parameters=[Filters.schema()], responses=FacetsSerializer)
    def get(self, request: Request) -> Response:
        """Counts of the memories that match, with the 100 commonest entities and themes."""
        counts = facets(self.access, Filters.read(request.query_params))
        commonest = {
            "total": counts.total,
            "stores": counts.stores.most_common(),
            "entities": top_entities(self.access, counts.entities, MOST_FACET_VALUES),
            "themes": counts.themes.most_common(MOST_FACET_VALUES),
            "anchor_months": counts.anchor_months.items(),
            "written_months": counts.written_months.items(),
        }
        return Response(FacetsSerializer(commonest).data)


class Export(PairAPI):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """`format` chooses the file, whatever the client says that it accepts."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        parameters=[ExportInput.schema()],
        responses={
            (200, media_type): OpenApiTypes.ANY if name == "json" else OpenApiTypes.STR
            for name, media_type in MEDIA_TYPES.items()
        },
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        """All memories that match, as one streamed file."""
        return download(self.access, ExportInput.read(request.query_params))


urlpatterns = [
    path("memories/", Memories.as_view(), name="api-memories"),
    path("facets/", FacetCounts.as_view(), name="api-facets"),
    path("export/", Export.as_view(), name="api-export"),
]
