from datetime import timedelta

from django.utils.timezone import now

from memory.entities.actions import mark_distinct
from memory.entities.merging import merge_entities
from memory.stores.sync import sync
from tests import novaberg
from tests.health.checking import counts, findings, refs, repair, undo
from tests.novaberg import fresh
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


def test_a_name_that_returns_is_merged_again_and_counted_once(curator, nova):
    anna, former = novaberg.entity("Anna"), novaberg.entity("Anna M.")
    assert counts(curator) == {"duplicate-entities": 1}
    assert curator.page("health/duplicate-entities/")["Location"] == nova.url("duplicates")
    merge_entities(nova, anna.pk, [former.pk])
    assert counts(curator) == {}
    node = novaberg.node(entity_ids=[novaberg.entity("anna m.").pk])
    assert counts(curator) == {"returned-aliases": 1}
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
