import pytest
from django.db.models import DateTimeField

from memory.stores.models import Note
from novaberg_admin.database import fetch
from novaberg_admin.errors import Invalid
from novaberg_admin.mirror import mirrors
from novaberg_admin.times import EARLIEST, LATEST
from novaberg_admin.web.paging import Cursor, Paging, page_of_rows
from tests import novaberg
from tests.urls import populate

ODD = {
    "infinity": LATEST,
    "9999-12-31 23:59:59Z": LATEST,
    "12000-01-01Z": LATEST,
    "-infinity": EARLIEST,
    "0001-01-01 00:00Z": EARLIEST,
    "0044-03-15 BC": EARLIEST,
}


@pytest.mark.parametrize(("stored", "bound"), ODD.items())
def test_a_time_beyond_the_bounds_loads_as_the_bound(stores, stored, bound):
    sql = "SELECT t, t::date, t::timestamp, ARRAY[t] FROM (SELECT %s::timestamptz t) odd"
    assert fetch(sql, [stored]) == [(bound, bound.date(), bound.replace(tzinfo=None), [bound])]


@pytest.mark.slow
@pytest.mark.parametrize("stored", ["infinity", "0001-01-01Z"])
def test_no_page_fails_over_such_times(curator, stored):
    world = populate("Zahnarzt", shared=True)
    novaberg.entry("Anna", type="geburtstag", remind=True)
    for model in mirrors():
        times = [f.column for f in model.fields().values() if isinstance(f, DateTimeField)]
        assignments = ", ".join(f"{column} = %(time)s" for column in times)
        fetch(f"UPDATE {model._meta.db_table} SET {assignments}", {"time": stored})
    novaberg.entry(conflict_check=True), novaberg.node()
    curator.raise_request_exception = False
    assert [url for url in world.urls() if curator.get(url).status_code == 500] == []


def test_paging_passes_such_times(curator):
    for stored in ODD:
        fetch(
            "UPDATE lzg_knoten SET kzg_erstellt_am = %s WHERE id = %s", [stored, novaberg.node().pk]
        )
    page = curator.api("get", "memories/", {"limit": 1}).json()
    refs = [page["results"][0]["ref"]]
    while page["next"] and len(refs) <= len(ODD):
        page = curator.get(page["next"]).json()
        refs += [memory["ref"] for memory in page["results"]]
    assert refs == curator.refs()


@pytest.mark.parametrize("order", [("last_touched", "pk"), ("-last_touched", "-pk")])
def test_any_list_that_is_paged_by_time_shows_each_row_once(stores, order):
    for stored in [*ODD, "infinity", "2026-05-01 10:00:00.000001Z"]:
        fetch("UPDATE notizen SET last_touched = %s WHERE id = %s", [stored, novaberg.note().pk])
    rows = Note.objects.all()
    pages = [page_of_rows(rows, Paging(limit=1), *order)]
    while pages[-1].next and len(pages) <= len(rows):
        pages.append(page_of_rows(rows, Paging(limit=1, cursor=pages[-1].next), *order))
    assert [page.items[0] for page in pages] == list(rows.order_by(*order))
    back = page_of_rows(rows, Paging(limit=1, cursor=pages[-1].previous), *order)
    assert back.items == pages[-2].items
    with pytest.raises(Invalid):
        page_of_rows(rows, Paging(cursor=str(Cursor(["kein Datum", 1]))), *order)
