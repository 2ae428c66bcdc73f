"""A bundle as a download, for the page and the API alike. It is read by key, a page at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from django.http import HttpRequest, QueryDict, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.timezone import localdate
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from memory.bundles.export_formats import as_csv, as_json, as_markdown
from memory.query.filters import FilterInput, Filters
from memory.query.selection import Selection
from memory.ui.links import applied
from novaberg_admin.access.grants import Access
from novaberg_admin.web.api import PairAPI
from novaberg_admin.web.inputs import Choice, valid, without_blanks
from novaberg_admin.web.pages import pair_page

MEDIA_TYPES = {"csv": "text/csv", "json": "application/json", "md": "text/markdown"}
SEPARATORS = {"comma": ",", "semicolon": ";"}
PAGE_SIZE = 1000


class ExportInput(FilterInput):
    format = Choice(list(MEDIA_TYPES), default="csv")
    separator = Choice(list(SEPARATORS), default="comma", help_text="Of a CSV file.")


def download(access: Access, query: QueryDict) -> StreamingHttpResponse:
    asked = valid(ExportInput, without_blanks(query))
    filters, extension = Filters.of(asked), asked["format"]
    rest = Selection(access, filters).pages(PAGE_SIZE)
    # The first page is read now, while a failure can still be answered with its status.
    pages = chain([next(rest)], rest)
    heading = " · ".join(link.label for link in applied(access, filters)) or _("All memories")
    chunks: Iterator[Any]
    match extension:
        case "csv":
            chunks = as_csv(pages, SEPARATORS[asked["separator"]])
        case "json":
            chunks = as_json(pages)
        case _:
            chunks = as_markdown(pages, heading)
    stem = slugify(f"{access.user_id} {access.character_id} {heading}"[:80], allow_unicode=True)
    disposition = content_disposition_header(True, f"{stem}-{localdate()}.{extension}")
    return StreamingHttpResponse(
        chunks,
        content_type=f"{MEDIA_TYPES[extension]}; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


@require_safe
@pair_page
def export(request: HttpRequest, access: Access) -> StreamingHttpResponse:
    return download(access, request.GET)


class Export(PairAPI):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """`format` chooses the file, whatever the client says that it accepts."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        parameters=[ExportInput],
        responses={
            (200, media_type): OpenApiTypes.ANY if name == "json" else OpenApiTypes.STR
            for name, media_type in MEDIA_TYPES.items()
        },
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        """All memories that match, newest first, as one streamed file."""
        return download(self.access, request.query_params)
