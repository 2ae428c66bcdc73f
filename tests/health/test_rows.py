from datetime import timedelta

import pytest
from django.utils.timezone import now

from memory.entities.actions import mark_distinct, merge_entities
from memory.entities.duplicates import duplicates
from memory.stores.sync import sync
from novaberg_admin.database import fetch
from tests import novaberg
from tests.health.checking import counts, findings, refs, repair, undo
from tests.novaberg import fresh
from tests.people import signed_in
from timeline.office import remember_new


def flags(entry):
    return fresh(entry).binding, fresh(entry).remind, fresh(entry).conflict_check


def test_flags_are_set_by_the_type_and_an_unknown_type_stays(curator):
    bare, busy = novaberg.entry(), novaberg.entry(type="geburtstag", binding=True, remind=True)
    unknown = novaberg.entry(type="urlaub")
    office_day = novaberg.entry(binding=True, remind=True)
    novaberg.entry(active=False), novaberg.entry(character_id="aria")
    assert counts(curator) == {"timeline-flags": 3}
    repair(curator, "timeline-flags")
    assert [flags(entry) for entry in (bare, busy, office_day)] == [
        (True, True, True),
        (False, True, False),
        (True, True, False),
    ]
    assert refs(curator, "timeline-flags") == {f"timeline:{unknown.pk}"}


def test_an_office_day_that_novaberg_reset(curator, nova):
    office_day = novaberg.entry(binding=True, remind=True)
    remember_new(nova, [office_day])
    assert counts(curator) == {}
    novaberg.Entry.objects.update(conflict_check=True)
    assert "office day" in findings(curator, "timeline-flags")[0]["problem"]
    repair(curator, "timeline-flags")
    assert (flags(office_day), counts(curator)) == ((True, True, False), {})


def test_anchors_lose_their_date_and_false_theme(curator):
    themes = ["erinnerungs_anker", "Garten"]
    anchor = novaberg.entry(type="erinnerungs_anker", follow_up_at=now(), themes=themes)
    assert counts(curator) == {"anchor-reminders": 1, "anchor-themes": 1}
    assert findings(curator, "anchor-themes")[0]["text"] == anchor.title
    repair(curator, "anchor-reminders")
    repair(curator, "anchor-themes")
    assert (fresh(anchor).follow_up_at, fresh(anchor).themes) == (None, ["Garten"])


def test_a_name_that_returns_is_merged_again(curator, nova):
    anna, former = novaberg.entity("Anna"), novaberg.entity("Anna M.")
    assert counts(curator) == {"duplicate-entities": 1}
    assert curator.page("health/duplicate-entities/")["Location"] == nova.url("duplicates")
    merge_entities(nova, anna.pk, [former.pk])
    assert counts(curator) == {}
    node = novaberg.node(entity_ids=[novaberg.entity("anna m.").pk])
    assert counts(curator) == {"returned-aliases": 1, "duplicate-entities": 1}
    assert len(duplicates(nova)) == 1
    answer = repair(curator, "returned-aliases")
    assert (fresh(node).entity_ids, counts(curator)) == ([anna.pk], {})
    undo(curator, answer)
    mark_distinct(nova, anna.pk, node.entity_ids[0])
    assert counts(curator) == {}


def test_a_namesake_from_before_the_merge_is_only_offered(curator, nova):
    anna, former = novaberg.entity("Anna"), novaberg.entity("Anni")
    novaberg.entity("Anni", written_at=now() - timedelta(days=1))
    merge_entities(nova, anna.pk, [former.pk])
    assert [finding["certain"] for finding in findings(curator, "returned-aliases")] == [False]
    assert repair(curator, "returned-aliases")["change"] is None


def test_broken_short_term_entries(curator):
    stub = novaberg.short_term(None, ttl=None)
    hidden = [novaberg.short_term(timeline_id=value) for value in ("", "None")]
    eternal = novaberg.short_term(ttl=None)
    novaberg.short_term(), novaberg.short_term(timeline_id="", character_id="aria")
    assert counts(curator) == {"broken-short-term": 4}
    assert b"(no text)" in curator.page("health/broken-short-term/").content
    answer = repair(curator, "broken-short-term")
    sync()
    assert [entry["timeline_id"] for entry in hidden] == [None, None]
    assert novaberg.redis().ttl(hidden[0].key) > 0
    assert not novaberg.redis().exists(stub.key)
    assert refs(curator, "broken-short-term") == {eternal.ref}
    undo(curator, answer)
    assert [entry["timeline_id"] for entry in hidden] == ["", "None"]
    assert novaberg.redis().exists(stub.key)


def test_a_returned_name_whose_facts_collide_is_left_out_by_name(curator, nova):
    anna, former = novaberg.entity("Anna"), novaberg.entity("Anni")
    merge_entities(nova, anna.pk, [former.pk])
    for who, town in (anna, "Ulm"), (novaberg.entity("Anni"), "Bremen"):
        novaberg.fact(who, value=town, single_valued=True)
    picked = [finding["id"] for finding in findings(curator, "returned-aliases")]
    answer = repair(curator, "returned-aliases", findings=picked)
    assert (answer["repaired"], [row["name"] for row in answer["left_out"]]) == (0, ["Anni"])


def test_no_finding_or_count_tells_of_an_entity_that_the_account_may_not_see(curator, nova):
    hidden, former = novaberg.entity("Geheimrat"), novaberg.entity("Rat")
    merge_entities(nova, hidden.pk, [former.pk])
    novaberg.node(entity_ids=[novaberg.entity("Rat").pk])
    novaberg.node(entity_ids=[hidden.pk, novaberg.entity("Geheimrat").pk], character_id="aria")
    assert counts(curator).keys() == {"duplicate-entities", "returned-aliases"}
    curator.page("overview/findings/")
    narrow = signed_in("narrow", "meister/nova:curator")
    assert (counts(narrow), narrow.page("overview/findings/").text.strip()) == ({}, "0")
    assert "Geheimrat" not in narrow.page("").text


def test_an_object_that_novaberg_binds_again(curator):
    bike, other = novaberg.entity("Fahrrad"), novaberg.entity("Schuppen")
    thing = novaberg.thing(entity_id=bike.pk, bound_by="turn_magnet")
    unbinding = {"refs": [f"object:{thing.pk}"], "remove_entities": [bike.pk]}
    curator.api("post", "bindings/", unbinding)
    assert counts(curator) == {}
    for entity, certain in (other, False), (bike, True):
        type(thing).objects.update(entity_id=entity.pk, bound_by="turn_magnet")
        assert [each["certain"] for each in findings(curator, "rebound-objects")] == [certain]
    answer = repair(curator, "rebound-objects")
    assert (fresh(thing).entity_id, counts(curator)) == (None, {})
    undo(curator, answer)
    assert (fresh(thing).entity_id, fresh(thing).bound_by) == (bike.pk, "turn_magnet")
    type(thing).objects.update(bound_by="kurator")
    assert counts(curator) == {}


def test_a_yearly_entry_that_she_never_sees_moves_to_its_next_date(curator):
    flags = {"precision": "day", "binding": False, "remind": True, "conflict_check": False}
    born = now().replace(year=1980, day=1)
    birthday = novaberg.entry("Anna", type="geburtstag", start=born, **flags)
    novaberg.entry("Bert", type="geburtstag", start=now() + timedelta(days=90), **flags)
    novaberg.entry("Einmal", type="erinnerung", start=born, **flags)
    assert refs(curator, "unseen-yearly") == {f"timeline:{birthday.pk}"}
    answer = repair(curator, "unseen-yearly")
    assert (fresh(birthday).start.year >= now().year, counts(curator)) == (True, {})
    undo(curator, answer)
    assert fresh(birthday).start == born


@pytest.mark.parametrize("time", ["infinity", "-infinity", "0001-01-01", "9999-12-31 23:59"])
def test_impossible_times_are_findings(curator, time):
    node, note, turn = novaberg.node(), novaberg.note(), novaberg.turn()
    birthday = novaberg.entry(type="geburtstag")
    novaberg.node(character_id="aria"), novaberg.short_term(ttl=None)
    for change in (
        "lzg_knoten SET kzg_erstellt_am",
        "notizen SET wiedervorlage_am",
        "timeline SET event_time",
        "pipeline_log SET erstellt_am",
    ):
        fetch(f"UPDATE {change} = %s", [time])
    odd = {f"lzg:{node.pk}", f"note:{note.pk}", f"timeline:{birthday.pk}", f"turn:{turn.pk}"}
    assert refs(curator, "impossible-times") == odd
    assert refs(curator, "unseen-yearly") == set()
    for path in "", "health/", "health/impossible-times/", "news/":
        assert curator.page(path).status_code == 200
    picked = [finding["id"] for finding in findings(curator, "impossible-times")]
    answer = repair(curator, "impossible-times", findings=picked)
    assert (fresh(note).follow_up_at, len(answer["left_out"])) == (None, 3)


@pytest.mark.parametrize("fields", [{"themen": "Öl" * 1600}, {"themen": b"\xff"}])
def test_a_bad_hash_is_a_finding_that_no_repair_touches(curator, fields):
    bad, good = novaberg.short_term(**fields), novaberg.short_term()
    assert refs(curator, "broken-short-term") == {bad.ref}
    assert good.ref in curator.refs()
    assert repair(curator, "broken-short-term")["change"] is None
    novaberg.models.ShortTermEntry.objects.filter(key=bad.key).update(text="", flaw="unreadable")
    assert [each["remedy"] for each in findings(curator, "broken-short-term")] == [None]
