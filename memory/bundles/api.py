from datetime import date
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.bundles.export import Export
from memory.query.facets import facets, top_entities
from memory.query.filters import FilterInput, Filters, ListInput, read_list
from memory.query.selection import Selection
from memory.ui.serializers import MemorySerializer, listed_memories
from novaberg_admin.web.api import PairAPI, list_of

MOST_FACET_VALUES = 100


def _counted(facet: str, **fields: Any) -> Any:
    return inline_serializer(
        f"{facet}Count", {**fields, "count": serializers.IntegerField()}, many=True
    )


class FacetsSerializer(serializers.Serializer[None]):
    total = serializers.IntegerField()
    stores = _counted("Store", store=serializers.CharField())
    entities = _counted("Entity", id=serializers.IntegerField(), name=serializers.CharField())
    themes = _counted("Theme", name=serializers.CharField())
    anchor_months = _counted("AnchorMonth", month=serializers.CharField())
    written_months = _counted("WrittenMonth", month=serializers.CharField())


class Memories(PairAPI):
    @extend_schema(
        operation_id="memories_list", parameters=[ListInput], responses=list_of(MemorySerializer)
    )
    def get(self, request: Request) -> Response:
        """The memories of all stores that match, newest first."""
        filters, cursor, limit = read_list(request.query_params)
        return listed_memories(request, Selection(self.access, filters).page(cursor, limit))


class FacetCounts(PairAPI):
    @extend_schema(parameters=[FilterInput], responses=FacetsSerializer)
    def get(self, request: Request) -> Response:
        """Counts of the memories that match, with the 100 commonest entities and themes."""
        counts = facets(self.access, Filters.read(request.query_params))
        entities = top_entities(self.access, counts.entities, MOST_FACET_VALUES)
        themes = counts.themes.most_common(MOST_FACET_VALUES)
        return Response(
            {
                "total": counts.total,
                "stores": [{"store": name, "count": n} for name, n in counts.stores.most_common()],
                "entities": [{"id": e.pk, "name": e.name, "count": n} for e, n in entities],
                "themes": [{"name": name, "count": n} for name, n in themes],
                "anchor_months": _months(counts.anchor_months),
                "written_months": _months(counts.written_months),
            }
        )


def _months(months: dict[date, int]) -> list[dict[str, Any]]:
    return [{"month": month.isoformat()[:7], "count": n} for month, n in months.items()]


urlpatterns = [
    path("memories/", Memories.as_view(), name="api-memories"),
    path("facets/", FacetCounts.as_view(), name="api-facets"),
    path("export/", Export.as_view(), name="api-export"),
]
