"""A change is whole, or names what it left out. And it never costs Novaberg anything."""

import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.conf import settings

from memory.binding.actions import Binding, bind, retire
from memory.stores.declared import LONG_TERM, NOTES
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import MOST_ROWS
from novaberg_admin.journal.undo import undo
from tests import novaberg
from tests.checks import count_queries
from tests.novaberg import entity, entry, fresh, node


def left_out(answer):
    assert answer.status_code == 200, answer.content
    return {row["name"]: row["reason"] for row in answer.json()["left_out"]}


def test_an_undo_names_what_it_keeps(nova):
    made = bind(nova, [f"lzg:{node().pk}"], Binding(new_entities=["Hans"]))
    bind(nova, [f"lzg:{node().pk}"], Binding(new_entities=["Hans"]))
    assert undo(nova, made.change_id).remark == "Not changed: “Hans”. It is in use by now."


def test_a_bulk_binding_names_and_leaves_out_what_cannot_take_it(curator):
    anna, memory, gone = entity(), node(), novaberg.short_term()
    novaberg.redis().delete(gone.key)
    bike, fact = novaberg.thing(entity_id=entity("Hans").pk), novaberg.fact(anna)
    refs = [f"lzg:{memory.pk}", f"object:{bike.pk}"]
    asked = {"refs": refs, "add_entities": [anna.pk]}
    assert "“Fahrrad”" in curator.api("post", "bindings/", asked).json()["detail"]
    refs += [f"fact:{fact.pk}", gone.ref]
    answer = curator.api("post", "bindings/", asked | {"leave_out": True})
    assert left_out(answer).keys() == {"Fahrrad", fact.text, gone.ref}
    assert fresh(memory).entity_ids == [anna.pk]


def test_a_bulk_restore_names_and_leaves_out_what_cannot_come_back(curator):
    anna, bike, booked = entity(), novaberg.thing(), entry(conflict_check=True)
    older, newer = (
        novaberg.fact(anna, value=town, single_valued=True, active=False)
        for town in ("Ulm", "Bonn")
    )
    novaberg.prop(bike, value="blau")
    colour = novaberg.prop(bike, active=False)
    clash = entry("Friseur", start=booked.start, conflict_check=True, active=False)
    refs = [f"fact:{older.pk}", f"fact:{newer.pk}", f"property:{colour.pk}", f"timeline:{clash.pk}"]
    reasons = left_out(curator.api("post", "restorations/", {"refs": refs, "leave_out": True}))
    assert reasons.keys() == {older.text, "Farbe: rot", "Friseur"}
    assert "“blau”" in reasons["Farbe: rot"]
    assert (fresh(older).active, fresh(newer).active) == (False, True)


def test_an_undo_names_the_fact_that_has_taken_the_place(nova):
    anna = entity()
    made = retire(nova, [f"fact:{novaberg.fact(anna, single_valued=True).pk}"])
    novaberg.fact(anna, value="Bonn", single_valued=True)
    with pytest.raises(Conflict, match=r"in Ulm.*in Bonn"):
        undo(nova, made.change_id)


def test_any_action_past_the_limit_is_refused_before_it_locks_a_row(nova):
    @action("")
    def too_large(draft):
        def refused():
            with pytest.raises(Invalid, match="10000"):
                draft.set_active(LONG_TERM, range(MOST_ROWS + 1), False)

        return count_queries(refused)

    assert too_large(nova).value == 0


@pytest.mark.slow
def test_novaberg_never_loses_a_deadlock_over_rows(nova):
    """It holds the note and waits for our node. A second later, when it looks for a deadlock, we
    ask for the note."""
    memory, note, waits = node(), novaberg.note(), []
    with psycopg.connect(settings.POSTGRES_URL) as other, ThreadPoolExecutor() as pool:

        def reinforce():
            other.execute("UPDATE lzg_knoten SET haeufigkeit = 2")
            other.commit()

        @action("")
        def slow(draft):
            draft.update(LONG_TERM, {memory.pk: {"themes": ["A"]}})
            if not waits:
                other.execute("UPDATE notizen SET typ = 'liste'")
                waits.append(pool.submit(reinforce))
                time.sleep(0.85)
            draft.update(NOTES, {note.pk: {"themes": ["A"]}})

        slow(nova)
        waits[0].result()
    assert (fresh(memory).frequency, fresh(note).themes) == (2, ["A"])
