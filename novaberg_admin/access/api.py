from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from novaberg_admin.access.grants import Access
from novaberg_admin.access.models import Role
from novaberg_admin.access.pairs import granted_pairs
from novaberg_admin.web.api import PairAPI, list_of


class PairSerializer(serializers.Serializer[None]):
    user_id = serializers.CharField()
    character_id = serializers.CharField()
    role = serializers.ChoiceField(Role.choices)
    url = serializers.CharField(help_text="The start of this pair's calls.")


class Pairs(APIView):
    @extend_schema(operation_id="pairs_list", responses=list_of(PairSerializer))
    def get(self, request: Request) -> Response:
        """The pairs that this account is granted."""
        pairs = [_pair(request, access) for access in granted_pairs(request.user)]
        return Response({"results": pairs, "next": None})


class OnePair(PairAPI):
    @extend_schema(operation_id="pairs_retrieve", responses=PairSerializer, tags=["pairs"])
    def get(self, request: Request) -> Response:
        return Response(_pair(request, self.access))


def _pair(request: Request, access: Access) -> dict[str, str]:
    return {
        "user_id": access.user_id,
        "character_id": access.character_id,
        "role": Role.CURATOR if access.can_write else Role.VIEWER,
        "url": request.build_absolute_uri(access.url("api-pair")),
    }
