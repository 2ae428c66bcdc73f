"""A bundle as a download, for the page and the API alike. It is read by key, a page at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated

from django.conf import settings
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from memory.bundles.export_formats import as_csv, as_json, as_markdown
from memory.query.filters import Filters
from memory.query.memories import Memory
from memory.query.selection import Selection
from memory.stores import hashes
from memory.stores.declared import SHORT_TERM
from memory.stores.sync import sync
from memory.ui.links import applied
from novaberg_admin.access.grants import Access
from novaberg_admin.web.inputs import Choice

MEDIA_TYPES = {"csv": "text/csv", "json": "application/json", "md": "text/markdown"}
SEPARATORS = {"comma": ",", "semicolon": ";"}
PAGE_SIZE = 1000


class ExportInput(Filters):
    format: Annotated[str, Choice(list(MEDIA_TYPES))] = "csv"
    separator: Annotated[str, Choice(list(SEPARATORS), help_text="Of a CSV file.")] = "comma"


def download(access: Access, asked: ExportInput) -> StreamingHttpResponse:
    rest = _pages(access, asked)
    # The first page is read now, while a failure can still be answered with its status.
    pages = chain([next(rest)], rest)
    heading = " · ".join(link.label for link in applied(access, asked)) or _("All memories")
    match asked.format:
        case "csv":
            chunks = as_csv(pages, SEPARATORS[asked.separator])
        case "json":
            chunks = as_json(pages)
        case _:
            chunks = as_markdown(pages, heading)
    stem = slugify(f"{access.user_id} {access.character_id} {heading}"[:80], allow_unicode=True)
    disposition = content_disposition_header(True, f"{stem}-{localdate()}.{asked.format}")
    return StreamingHttpResponse(
        _marked_if_cut(chunks, _("INCOMPLETE: this export broke off here. Download it again.")),
        content_type=f"{MEDIA_TYPES[asked.format]}; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


def _pages(access: Access, filters: Filters) -> Iterator[list[Memory]]:
    """Lists go on without short-term memory while Redis is away. An export mustn't."""
    needs_redis = settings.REDIS_URL and (not filters.store or SHORT_TERM.name in filters.store)
    if needs_redis:
        sync(recover=False)
    for page in Selection(access, filters).pages(PAGE_SIZE):
        if needs_redis:
            with hashes.connected() as redis:
                redis.ping()
        yield page


def _marked_if_cut(chunks: Iterator[str], mark: str) -> Iterator[str]:
    """The failure also cuts the connection, but a proxy may hide that from the client."""
    try:
        yield from chunks
    except Exception:
        yield f"\n{mark}\n"
        raise
