from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.entities.serializers import Search
from memory.world.objects import described, objects_named, one_object
from memory.world.serializers.objects import ObjectSerializer
from novaberg_admin.web.api import PairAPI, list_of, paged
from novaberg_admin.web.paging import page_of_rows


class Objects(PairAPI):
    @extend_schema(
        operation_id="objects_list",
        parameters=[Search.schema()],
        responses=list_of(ObjectSerializer),
    )
    def get(self, request: Request) -> Response:
        """The oldest first. `bindings/` sets an object's entity and a property's time."""
        asked = Search.read(request.query_params)
        page = page_of_rows(objects_named(self.access, asked.q), asked, "pk")
        return paged(request, page.showing(described(self.access, page.items)), ObjectSerializer)


class OneObject(PairAPI):
    @extend_schema(responses=ObjectSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(ObjectSerializer(one_object(self.access, id)).data)
