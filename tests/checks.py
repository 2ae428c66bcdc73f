"""Checks that every feature needs: an undo's round trip, and the number of queries."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from novaberg_admin.journal.undo import redo, undo


def assert_round_trip(access, change, read):
    """`change()` gives a `Done`, and alters what `read()` gives. Undo and redo restore each."""
    before = read()
    done = change()
    after = read()
    assert after != before, "The change changed nothing."
    undo(access, done.change_id)
    assert read() == before, f"Undo gave {read()}, not {before}."
    redo(access, done.change_id)
    assert read() == after, f"Redo gave {read()}, not {after}."
    return done


def count_queries(work):
    """The probe of Novaberg's columns isn't counted, as it runs by the clock."""
    with CaptureQueriesContext(connection) as captured:
        work()
    return sum("pg_attribute" not in query["sql"] for query in captured)


def assert_steady_queries(grow, work):
    """`work()` takes no more queries after `grow()` has added rows."""
    grow()
    few = count_queries(work)
    for _more in range(5):
        grow()
    many = count_queries(work)
    assert many <= few, f"{few} queries have become {many}."
