"""Paging by key, for pages and the API alike. A list that shrinks meanwhile skips nothing."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import reduce
from heapq import nlargest, nsmallest
from operator import attrgetter, itemgetter, or_
from typing import Annotated, Any, Generic, NamedTuple, Self, TypeVar

import orjson
from django.core.exceptions import ValidationError
from django.db import DataError
from django.db.models import DateTimeField, Model, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast
from django.utils.translation import gettext as _
from rest_framework.serializers import CharField, IntegerField

from novaberg_admin.errors import Invalid
from novaberg_admin.text import UNSTORABLE
from novaberg_admin.web.inputs import Input

PAGE_SIZE = 50

Item = TypeVar("Item")
Other = TypeVar("Other")
Row = TypeVar("Row", bound=Model)
Key = Sequence[Any]
"""What a list is ordered by, ending in something unique: numbers, texts, and times in UTC."""


class Cursor(NamedTuple):
    """The key of the last row seen, and which way the reader goes on from there."""

    key: Key
    backwards: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            backwards, *key = orjson.loads(urlsafe_b64decode(text + "=="))
        except (ValueError, TypeError):
            raise foreign_cursor() from None
        if not all(map(_is_plain, key)):
            raise foreign_cursor()
        return cls(key, bool(backwards))

    def __str__(self) -> str:
        return urlsafe_b64encode(orjson.dumps([self.backwards, *self.key])).decode().rstrip("=")


class Paging(Input):
    limit: Annotated[int, IntegerField(min_value=1, max_value=500)] = PAGE_SIZE
    cursor: Annotated[str | None, CharField(max_length=8000, help_text="From `next`.")] = None

    @property
    def start(self) -> Cursor | None:
        return Cursor.parse(self.cursor) if self.cursor else None


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    next: str | None = None
    previous: str | None = None

    def showing(self, items: Iterable[Other]) -> "Page[Other]":
        """The same page, with its items prepared for a template or a serializer."""
        return Page(list(items), self.next, self.previous)


def page_of_rows(rows: QuerySet[Row], paging: Paging, *order: str) -> Page[Row]:
    """`order` is as for `order_by`. Its columns hold no NULL, and the last is unique."""
    names, start = [name.removeprefix("-") for name in order], paging.start
    times = [name for name in names if _is_time(rows, name)]
    # As text, a time comes back exactly, even one that Python has no date for.
    marked = rows.annotate(**{f"{name}_mark": Cast(name, TextField()) for name in times})
    key_of = _key_by([f"{name}_mark" if name in times else name for name in names])
    if not start:
        return cut(list(marked.order_by(*order)[: paging.limit + 1]), paging, key_of)
    if start.backwards:
        order = tuple(name[1:] if name.startswith("-") else f"-{name}" for name in order)
    try:
        key = [
            Cast(Value(str(part)), DateTimeField()) if name in times else part
            for name, part in zip(names, start.key, strict=True)
        ]
        found = list(marked.filter(_beyond(order, key)).order_by(*order)[: paging.limit + 1])
    except (ValueError, TypeError, ValidationError, DataError):
        raise foreign_cursor() from None
    return cut(found, paging, key_of)


def page_of_list(
    items: Iterable[Item], paging: Paging, key_of: Callable[[Item], Key]
) -> Page[Item]:
    """For a computed list, which is shown in the order of its keys."""

    def plain_key(item: Item) -> list[Any]:
        return [part.isoformat() if isinstance(part, date) else part for part in key_of(item)]

    start, keyed = paging.start, ((plain_key(item), item) for item in items)
    backwards = bool(start and start.backwards)
    if start:
        edge = list(start.key)
        keyed = (each for each in keyed if (each[0] < edge if backwards else each[0] > edge))
    try:
        nearest = (nlargest if backwards else nsmallest)(paging.limit + 1, keyed, itemgetter(0))
    except TypeError:
        if start:
            raise foreign_cursor() from None
        raise
    return cut([item for _key, item in nearest], paging, plain_key)


def cut(found: Sequence[Item], paging: Paging, key_of: Callable[[Item], Key]) -> Page[Item]:
    """`found` holds up to `limit + 1` items beyond the cursor, the nearest first."""
    start, items = paging.start, list(found[: paging.limit])
    backwards = bool(start and start.backwards)
    onwards = str(Cursor(key_of(items[-1]), backwards)) if len(found) > len(items) else None
    back = str(Cursor(key_of(items[0]) if items else start.key, not backwards)) if start else None
    if backwards:
        return Page(items[::-1], next=back, previous=onwards)
    return Page(items, next=onwards, previous=back)


def foreign_cursor() -> Invalid:
    return Invalid(_("This link to a page isn't one of ours. Start the list anew."), field="cursor")


def _is_plain(part: object) -> bool:
    if isinstance(part, str):
        return not UNSTORABLE.search(part)
    return isinstance(part, int | float) and abs(part) < 2**63


def _is_time(rows: QuerySet[Any], name: str) -> bool:
    return isinstance(rows.all().query.resolve_ref(name).output_field, DateTimeField)


def _key_by(names: list[str]) -> Callable[[Model], Key]:
    return lambda row: [attrgetter(name.replace("__", "."))(row) for name in names]


def _beyond(order: Sequence[str], key: Key) -> Q:
    """For `(a, -b)`: a is greater, or a is equal and b is less."""
    ways, equal = [], Q()
    for name, value in zip(order, key, strict=True):
        column, lookup = (name[1:], "lt") if name.startswith("-") else (name, "gt")
        ways.append(equal & Q((f"{column}__{lookup}", value)))
        equal &= Q((column, value))
    return reduce(or_, ways)
