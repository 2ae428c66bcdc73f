from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connections
from hypothesis import given
from hypothesis import strategies as st

from memory.binding.actions import restore
from tests import novaberg
from tests.timeline.calls import MEETING, add, patch, post, titles, undo
from tests.timeline.clock import at, period, periods
from timeline import actions
from timeline.carrier import TIMELINE
from timeline.conflicts import Overlap, overlapping
from timeline.models import Entry


@pytest.mark.parametrize(
    ("other", "clashes"),
    [
        ({"start": "2040-06-04T10:59"}, True),
        ({"start": "2040-06-04T11:00"}, False),
        ({"start": "2040-06-04T09:00", "precision": "hour"}, False),
        ({"start": "2040-06-04"}, True),
        ({"start": "Q2 2040", "type": "deadline"}, True),
        ({"start": "2040-06-04", "type": "erinnerung"}, False),
        ({"start": "2031-06-04", "recurring": True}, True),
        ({"start": "2041-06-04", "recurring": True}, False),
    ],
)
@pytest.mark.parametrize("other_first", [False, True])
def test_conflicts(curator, other, clashes, other_first):
    first, second = [{"end": "2040-06-04T11:00"}, other][:: -1 if other_first else 1]
    booked = add(curator, **first)
    response = post(curator, **second)
    assert response.status_code == (409 if clashes else 201)
    if clashes:
        assert [each["id"] for each in response.json()["conflicts"]] == [booked["id"]]
        renamed = patch(curator, add(curator, **second, allow_conflict=True), title="Neu")
        assert renamed.status_code == 200


def test_other_pairs_and_retired_entries_are_no_obstacle(curator):
    novaberg.entry(start=at(MEETING["start"]), conflict_check=True, character_id="aria")
    novaberg.entry(start=at(MEETING["start"]), conflict_check=True, active=False)
    assert add(curator)["duplicates"] == []


@given(st.lists(periods(), max_size=12), st.integers(0, 12), st.integers(0, 12))
def test_the_sweep_finds_what_comparing_all_pairs_does(found, last_own, first_rival):
    own = {n: (each, False) for n, each in enumerate(found) if n <= last_own}
    rivals = {n: (each, False) for n, each in enumerate(found) if n >= first_rival}
    pairs = {(a, b) for a in own for b in rivals if a != b and found[a].overlaps(found[b])}
    swept = overlapping(own, rivals)
    assert (swept.keys(), swept.items() <= pairs) == ({a for a, _b in pairs}, True)


def test_of_simultaneous_saves_one_gets_through(nova):
    together = Barrier(4)

    def save(number):
        together.wait()
        try:
            wish = {"type": "termin", "title": f"T{number}", "period": period(MEETING["start"])}
            return bool(actions.create(nova, wish))
        except Overlap:
            return False
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(save, range(4))) == Entry.objects.count() == 1


def test_an_office_day_outlasts_novabergs_reset_and_move(curator):
    office = add(curator, title="Büro", start="2040-06-04", conflict_check=False)
    Entry.objects.update(conflict_check=True)
    assert curator.api("get", f"timeline/{office['id']}/").json()["conflict_check"] is False
    add(curator)
    assert titles(curator, flag="conflict_check") == ["Besprechung"]

    moved = novaberg.entry("Büro", start=at("2040-06-05"), precision="day", conflict_check=True)
    Entry.objects.filter(pk=office["id"]).update(active=False, successor_id=moved.pk)
    add(curator, start="2040-06-05T10:00")
    assert patch(curator, office, title="Alt").status_code == 409

    assert patch(curator, {"id": moved.pk}, conflict_check=True).status_code == 409
    ended = patch(curator, {"id": moved.pk}, conflict_check=True, allow_conflict=True).json()
    assert post(curator, start="2040-06-05T15:00").status_code == 409
    undo(curator, ended)
    add(curator, start="2040-06-05T15:00")


def test_an_appointment_without_flags_is_repaired_and_not_taken_for_an_office_day(curator):
    row = novaberg.entry()
    assert "X-NOVABERG-OFFICE-DAY" not in curator.page("timeline/export/").getvalue().decode()
    assert patch(curator, {"id": row.pk}, title="Arzt").json()["conflict_check"] is True


def retired(client, entry):
    return client.api("delete", f"timeline/{entry['id']}/").json(), "undo"


def moved_away(client, entry):
    return patch(client, entry, start="2040-07-01T10:00").json(), "undo"


def retyped(client, entry):
    return patch(client, entry, type="ereignis").json(), "undo"


def made_an_office_day(client, entry):
    written = patch(client, entry, conflict_check=False).json()
    Entry.objects.update(conflict_check=True)
    return written, "undo"


def undone(client, entry):
    undo(client, entry)
    return entry, "redo"


@pytest.mark.parametrize("free", [retired, moved_away, retyped, made_an_office_day, undone])
@pytest.mark.parametrize("rival_is_older", [False, True])
def test_undo_and_redo_refuse_a_time_that_has_been_booked_since(curator, free, rival_is_older):
    older = add(curator, title="Zahnarzt", start="2040-01-01T10:00")
    written, way = free(curator, add(curator))
    rival = patch(curator, older, start=MEETING["start"]) if rival_is_older else post(curator)
    path = f"changes/{written['change']}/{way}/"
    refused = curator.api("post", path)
    assert (refused.status_code, refused.json()["conflicts"][0]["id"]) == (409, rival.json()["id"])
    assert curator.api("post", path, {"allow_conflict": True}).status_code < 300


def test_an_overlap_that_stood_before_blocks_no_undo(curator):
    both = add(curator), add(curator, allow_conflict=True)
    for written, _way in reversed([retired(curator, entry) for entry in both]):
        undo(curator, written)
    assert len(titles(curator)) == 2


def test_of_entries_restored_together_only_those_with_a_free_time_come_back(nova):
    first, second, taken = (
        novaberg.entry(start=at(start), conflict_check=True, active=False).pk
        for start in ("2040-06-04T10:00", "2040-06-04T10:00", "2040-06-05T10:00")
    )
    novaberg.entry("Chor", start=at("2040-06-05T10:00"), conflict_check=True)
    assert TIMELINE.why_not_restored(nova, [first, second, taken]) == {
        second: "It would overlap “Zahnarzt”.",
        taken: "It would overlap “Chor”.",
    }


def test_restoring_into_a_taken_time_must_be_asked_for(curator):
    first, free = add(curator)["id"], add(curator, start="2040-06-05T10:00")["id"]
    refs = {"refs": [f"timeline:{free}", f"timeline:{first}"]}
    curator.api("post", "retirements/", refs)
    rival = add(curator, title="Zahnarzt")
    refused = curator.api("post", "restorations/", refs)
    assert (refused.status_code, refused.json()["conflicts"][0]["id"]) == (409, rival["id"])
    assert curator.page(f"timeline/{first}/restore/", method="post").status_code == 409
    assert "Restore anyway" in curator.page(f"timeline/{first}/").text
    assert titles(curator) == ["Zahnarzt"]
    assert curator.page(f"timeline/{free}/restore/", method="post").status_code == 200
    curator.api("post", "restorations/", refs | {"allow_conflict": True})
    assert len(titles(curator)) == 3


def test_restoring_all_leaves_out_the_entry_whose_time_is_taken(curator, nova):
    entries = add(curator), add(curator, title="Frei", start="2040-06-05T10:00")
    refs = [f"timeline:{entry['id']}" for entry in entries]
    curator.api("post", "retirements/", {"refs": refs})
    add(curator, title="Zahnarzt")
    done = restore(nova, refs, leave_out=True)
    assert [each.name for each in done.left_out] == ["Besprechung"]
    assert titles(curator) == ["Zahnarzt", "Frei"]
