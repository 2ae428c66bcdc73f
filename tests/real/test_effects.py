"""What the manual says of changes that need neither a new text nor a new vector."""

from datetime import timedelta

from django.utils.timezone import localdate

from memory.stores.models import Entity, Node
from memory.stores.sync import sync
from tests import novaberg
from tests.jobs import catch_up
from tests.real.stories import learn, post, undo

CELLO, TYRES = "Anna spielt seit dem Winter Cello.", "Die Winterreifen liegen im Keller."
QUESTION = "Welches Instrument spielt Anna?"


def test_a_shared_theme_or_a_near_day_pulls_a_memory_in(real):
    cello, tyres = learn(real, CELLO, themes=["Musik"]), learn(real, TYRES, themes=["Auto"])
    both = [f"lzg:{cello.pk}", f"lzg:{tyres.pk}"]
    day = {"start": "2026-03-01", "precision": "day"}
    for binding in {"add_themes": ["Keller"]}, {"timeline": day}:
        change = post(real, "bindings/", {"refs": both, **binding})["change"]
        catch_up()
        assert set(real.recalled_ids(QUESTION)) == {cello.pk, tyres.pk}
        undo(real, change)
        catch_up()
        assert real.recalled_ids(QUESTION) == [cello.pk]


def test_a_theme_on_a_short_term_entry_gets_it_reinforced(real):
    entry = novaberg.Hash(real.remember(TYRES, salience=0.4, themes=["Auto"]))
    sync()
    post(real, "bindings/", {"refs": [entry.ref], "add_themes": ["Musik"]})
    before = float(entry["haeufigkeit"])
    real.remember(CELLO, salience=0.4, themes=["Musik"])
    assert float(entry["haeufigkeit"]) > before


def test_health_restores_a_theme_that_promotion_dropped(real):
    key = real.remember(TYRES, themes=["Auto"])
    sync()
    post(real, "bindings/", {"refs": [novaberg.Hash(key).ref], "add_themes": ["Keller"]})
    real.promote()
    assert Node.objects.get().themes == ["Auto"]
    post(real, "health/lost-bindings/repair/", {})
    assert Node.objects.get().themes == ["Auto", "Keller"]


def test_she_binds_a_name_again_once_its_duplicates_are_merged(real):
    kept, duplicate = novaberg.entity("Anna"), novaberg.entity("Anna")
    assert not novaberg.Hash(real.remember(CELLO, names=["Anna"]))["entitaet_ids"]
    post(real, f"entities/{kept.pk}/merge/", {"sources": [duplicate.pk]})
    assert novaberg.Hash(real.remember("Anna mag Tee.", names=["Anna"]))["entitaet_ids"] == str(
        kept.pk
    )


def test_she_finds_a_renamed_entity_by_its_new_name(real):
    learn(real, CELLO, names=["Anna"])
    entity = Entity.objects.get(name="Anna")
    post(real, f"entities/{entity.pk}/", {"name": "Friederike"}, "patch")
    catch_up()
    entry = novaberg.Hash(real.remember("Friederike mag Tee.", names=["Friederike"]))
    assert entry["entitaet_ids"] == str(entity.pk)


def test_she_sees_an_entry_from_two_weeks_before_it(real):
    def day(offset):
        return f"{localdate() + timedelta(offset)}T10:00"

    entry = post(real, "timeline/", {"type": "termin", "title": "Zahnarzt", "start": day(16)})
    post(real, "timeline/", {"type": "termin", "title": "Friseur", "start": day(-2)})
    memory = real.say("Was steht an?")
    assert ("Zahnarzt" in memory, "Friseur" in memory) == (False, True)
    post(real, f"timeline/{entry['id']}/", {"start": day(13)}, "patch")
    assert "Zahnarzt" in real.say("Was steht an?")
