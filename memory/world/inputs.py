"""What the pages and the API of the world read alike."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from rest_framework import serializers

from memory.query.search import LONGEST_QUERY
from novaberg_admin.web.inputs import Id, OldIdPaging, OldInput

MOST_AT_ONCE = 500
Item = TypeVar("Item")
Row = TypeVar("Row", bound=Model)


def ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=Id(), max_length=MOST_AT_ONCE, **options)


def themes(**options: Any) -> serializers.ListField:
    child = serializers.CharField(max_length=2000)
    return serializers.ListField(child=child, min_length=1, max_length=MOST_AT_ONCE, **options)


class DryRun(OldInput):
    dry_run = serializers.BooleanField(default=False, help_text="Count the rows, change nothing.")


class Search(OldInput):
    q = serializers.CharField(default="", allow_blank=True, max_length=LONGEST_QUERY)


class SearchPaging(Search, OldIdPaging):
    pass


def by_position(items: Sequence[Item], paging: dict[str, Any]) -> tuple[Sequence[Item], int | None]:
    """A page of a computed list, and the cursor of the next."""
    start = paging.get("cursor", 0)
    end = start + paging["limit"]
    return items[start:end], end if end < len(items) else None


def by_id(rows: QuerySet[Row], paging: dict[str, Any]) -> tuple[list[Row], int | None]:
    """A page of rows, the oldest first, and the cursor of the next."""
    limit = paging["limit"]
    found = list(rows.filter(pk__gt=paging.get("cursor", 0)).order_by("pk")[: limit + 1])
    return found[:limit], found[limit - 1].pk if len(found) > limit else None
