from base64 import urlsafe_b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.stores.models import Node
from novaberg_admin.errors import Invalid
from novaberg_admin.web.paging import Paging, page_of_list, page_of_rows
from tests import novaberg


def by_value(number):
    return [number]


@given(st.sets(st.integers(0, 60)), st.integers(1, 7), st.randoms())
def test_a_list_that_shrinks_skips_nothing(numbers, limit, random):
    left, seen, cursor = set(numbers), [], None
    while True:
        page = page_of_list(left, Paging(limit=limit, cursor=cursor), by_value)
        seen += page.items
        left -= {number for number in page.items if random.random() < 0.5}
        if not (cursor := page.next):
            break
    assert seen == sorted(numbers)


def test_rows_are_paged_there_and_back(nova):
    ids = [novaberg.node(text).pk for text in "bbaaa"]

    def page(cursor):
        paging = Paging(limit=2, cursor=cursor)
        return page_of_rows(Node.objects.of(nova), paging, "text", "-written_at", "-pk")

    first = page(None)
    second = page(first.next)
    third = page(second.next)
    assert [node.pk for each in (first, second, third) for node in each.items] == ids[::-1]
    assert (first.previous, third.next) == (None, None)
    assert page(third.previous).items == second.items
    assert page(second.previous) == first


@pytest.mark.parametrize("raw", [b"", b"7", b"[]", b'[0,"x"]', b"[0,1,2]", b"[0,null]", b"[0,[1]]"])
def test_a_foreign_cursor_is_refused(nova, raw):
    paging = Paging(cursor=urlsafe_b64encode(raw).decode() or "ä")
    with pytest.raises(Invalid):
        page_of_rows(Node.objects.of(nova), paging, "pk")
