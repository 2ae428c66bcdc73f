"""An index lists names with their counts, each leading to its bundle."""

from collections.abc import Mapping
from typing import Annotated, TypeVar

from rest_framework.serializers import CharField, IntegerField

from memory.query.search import LONGEST_QUERY
from novaberg_admin.language.folding import fold
from novaberg_admin.web.inputs import Choice
from novaberg_admin.web.paging import Page, Paging, page_of_list

Key = TypeVar("Key")


class IndexInput(Paging):
    limit: Annotated[int, IntegerField(min_value=1, max_value=500)] = 120
    q: Annotated[str, CharField(max_length=LONGEST_QUERY)] = ""
    sort: Annotated[str, Choice(["count", "name"])] = "count"


def index_page(asked: IndexInput, found: Mapping[Key, tuple[str, int]]) -> Page[Key]:
    """`found` holds each key's name and count."""

    def place(key: Key) -> tuple[int, str, str]:
        name, count = found[key]
        # Cut short, as the place travels in a URL.
        return -count if asked.sort == "count" else 0, fold(name)[:100], str(key)[:500]

    return page_of_list(found, asked, place)
