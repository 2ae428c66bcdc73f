"""What all API calls share: the pair, the shapes of lists and writes, and errors."""

from functools import cache
from typing import Any

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView, exception_handler

from novaberg_admin.access import pairs
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.gestures import for_writing
from novaberg_admin.journal.outcome import Done
from novaberg_admin.web.failures import as_refusal, unverified
from novaberg_admin.web.paging import Page


class PairAPI(APIView):
    """A call below a pair. Handlers find the grant in `self.access`; writing needs a curator."""

    access: Access

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        pair = self.kwargs.pop("user_id"), self.kwargs.pop("character_id")
        self.access = pairs.granted(request.user, *pair)
        if request.method not in SAFE_METHODS:
            self.access = for_writing(self.access, request.headers)


class LeftOutSerializer(serializers.Serializer[Any]):
    ref = serializers.CharField()
    name = serializers.CharField()
    reason = serializers.CharField()


class WrittenSerializer(serializers.Serializer[None]):
    change = serializers.IntegerField(
        allow_null=True, help_text="The journal entry, or null if nothing had to change."
    )
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Rows by table.")
    left_out = LeftOutSerializer(many=True, help_text="The rows that stay as they are, and why.")


@cache
def list_of(item: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    """The schema of a list."""
    name = item.__name__.removesuffix("Serializer")
    fields = {"results": item(many=True), "next": serializers.CharField(allow_null=True)}
    return inline_serializer(f"{name}List", fields)


def paged(
    request: Request, page: Page[Any], item: type[serializers.Serializer[Any]], **extra: Any
) -> Response:
    results = item(page.items, many=True).data
    return Response({"results": results, "next": next_url(request, page.next), **extra})


def next_url(request: Request, cursor: object) -> str | None:
    if cursor is None:
        return None
    return replace_query_param(request.build_absolute_uri(), "cursor", str(cursor))


def written(done: Done[Any], status: int = 200, /, **extra: Any) -> Response:
    left_out = LeftOutSerializer(done.left_out, many=True).data
    outcome = {"change": done.change_id, "counts": done.counts, "left_out": left_out}
    return Response(extra | outcome, status)


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, PermissionDenied) and str(error).startswith("CSRF Failed"):
        error = unverified()
    if not (refusal := as_refusal(error)):
        return exception_handler(error, context)
    field = {refusal.field: [refusal.message]} if refusal.field else {}
    return Response({"detail": refusal.message, **field, **refusal.extra}, refusal.status)
