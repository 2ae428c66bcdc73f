import pytest

from novaberg_admin.database import fetch
from novaberg_admin.times import EARLIEST, LATEST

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
