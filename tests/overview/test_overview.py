import re
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from memory.overview.coverage import Share, coverage
from memory.overview.models import Visit
from memory.review.examining import examine
from memory.review.queues import FEW_UNREAD
from memory.stores.emotions import Sector
from tests import novaberg
from tests.emotion.talk import START, live, logged
from tests.people import MODEL_BACKEND, signed_in

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def news(person, **pair):
    context = person.page("", **pair).context
    return [row.ref for row in person.get(context["news_url"]).context["rows"]]


def test_an_empty_pair_says_so(curator):
    page = curator.page("").text
    assert "No memories here" in page
    assert "No conversations yet" in page


def test_news_are_since_each_accounts_last_visit_and_outlast_a_reload(curator):
    novaberg.node(written_at=now() - 8 * DAY)
    earlier = f"lzg:{novaberg.node(written_at=now() - 2 * HOUR).pk}"
    assert news(curator) == news(curator) == [earlier]

    Visit.objects.update(seen_at=F("seen_at") - HOUR)
    fresh = novaberg.short_term().ref
    novaberg.node(character_id="aria")
    assert news(curator) == news(curator) == [fresh]
    assert curator.page("").context["news_total"] == 1
    assert news(signed_in("viewer", "meister/nova:viewer")) == [fresh, earlier]

    curator.force_login(curator.account, MODEL_BACKEND)
    assert news(curator) == []
    assert "nothing new since your last visit" in curator.page("").text


def test_news_are_grouped_by_the_conversation_that_they_came_from(curator):
    turns = [novaberg.turn(f"t{n}", written_at=now() - n * HOUR) for n in (0, 1, 9)]
    first, second, third = (
        novaberg.short_term(turn_id=turn.turn_id, erstellt_am=turn.written_at.timestamp() - 1).ref
        for turn in turns
    )
    read = novaberg.knowledge(written_at=now() - 5 * HOUR)
    groups = curator.page("").context["learned"]
    assert [(where and where.id, [row.ref for row in rows]) for where, rows in groups] == [
        (turns[1].pk, [first, second]),
        (None, [f"knowledge:{read.pk}"]),
        (turns[2].pk, [third]),
    ]


def test_further_news_keep_their_store_and_start(curator):
    novaberg.node(written_at=now() - 8 * DAY)
    refs = [f"lzg:{novaberg.node().pk}" for _ in range(3)]
    novaberg.note()
    first = curator.page("news/", {"store": "lzg", "limit": 2}).context
    rest = curator.get(first["more"], headers={"HX-Request": "true"}).text
    assert [row.ref for row in first["rows"]] == [refs[2], refs[1]]
    assert re.findall('data-ref="(.*?)"', rest) == [refs[0]]


def test_what_needs_doing_is_linked(curator):
    loose = novaberg.node()
    due = novaberg.note("Rückruf", follow_up_at=now() - DAY, themes=["Bank"])
    coming = novaberg.entry("Zahnarzt", start=now() + 3 * DAY)
    novaberg.node()
    written = curator.api("post", "bindings/", {"refs": [f"lzg:{loose.pk}"], "add_themes": ["Hof"]})
    page = curator.page("")
    assert (curator.page("overview/loose/").text.strip(), page.context["due_total"]) == ("1", 1)
    for path in (
        "butler/",
        f"memories/note:{due.pk}/",
        f"changes/{written.json()['change']}/",
        "health/",
    ):
        assert f'href="/p/meister/nova/{path}"' in page.text
    assert [event.ref for event in page.context["coming"]] == [f"timeline:{coming.pk}"]


def test_shares_by_store_and_axis(nova):
    anna, entry = novaberg.entity(), novaberg.entry()
    node = novaberg.node(entity_ids=[anna.pk], themes=["Garten"])
    novaberg.node(themes=["Garten"], anchor_id=entry.pk)
    novaberg.node(active=False)
    novaberg.node(character_id="aria")
    novaberg.short_term(key=node.source_key)
    novaberg.short_term(entitaet_ids=anna.pk, timeline_id=entry.pk)
    novaberg.short_term(timeline_id="", themen=None)
    novaberg.short_term(entitaet_ids=None, themen=None)
    novaberg.short_term(themen="Hof")
    novaberg.fact(anna)
    stores = {each.carrier.name: each for each in coverage(nova)}

    def percents(shares):
        return [share and share.percent for share in shares]

    assert percents(stores["lzg"].filled) == [50, 50, 100]
    assert percents(stores["fact"].filled) == [100, 0, None]
    assert percents(stores["kzg"].filled) == [25, 25, 25]
    assert percents(stores["kzg"].present) == [75, 50, 50]


@pytest.mark.parametrize(("number", "percent"), [(0, 0), (1, 1), (264, 26), (999, 99), (1000, 100)])
def test_only_none_and_all_round_to_the_ends(number, percent):
    assert Share("entity", number, 1000).percent == percent


def test_the_mood_heads_where_the_last_conversation_does(curator):
    live([("wut", 0.5)])
    [mood] = curator.page("").context["moods"]
    assert mood.leading == [(Sector.ANGER, 100)]

    logged([("wut", 0.5)] * 2)
    logged([("freude", 0.5), ("neutral", 0.2), ("stress", 0.5)], START + DAY)
    [mood] = curator.page("").context["moods"]
    assert mood.leading == [(Sector.ANGER, 40), (Sector.JOY, 20), (Sector.FEAR, 20)]
    assert mood.direction == "einbruch"


def test_the_number_of_queries_is_constant(curator):
    def queries():
        novaberg.one_of_each(novaberg.entity(), novaberg.entry())
        curator.page("")
        with CaptureQueriesContext(connection) as captured:
            curator.page("")
        return len(captured)

    few = queries()
    assert max(queries() for _ in range(3)) <= few + 2 < 50


def test_review_has_no_final_count_before_its_first_pass(curator):
    for number in range(FEW_UNREAD + 1):
        novaberg.node(f"Satz {number}")
    assert ">…</span>" in curator.page("overview/cases/").text
    assert "still being compared" in curator.page("review/").text
    examine()
    assert curator.page("overview/cases/").text.strip().isdigit()
