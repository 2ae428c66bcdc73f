from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.meaning import renewals
from novaberg_admin.web.api import PairAPI


class PendingSerializer(serializers.Serializer[None]):
    count = serializers.IntegerField()


class Pending(PairAPI):
    @extend_schema(responses=PendingSerializer)
    def get(self, request: Request) -> Response:
        """How many of the pair's rows wait for a new embedding or new edges."""
        rows = renewals.pending(self.access).values("table", "row").distinct()
        return Response({"count": rows.count()})


urlpatterns = [path("pending/", Pending.as_view(), name="api-pending")]
