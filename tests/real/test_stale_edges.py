from memory.meaning.routines import renew_edges
from memory.stores.models import Edge, Node
from novaberg_admin.journal.models import Change
from tests import novaberg
from tests.health.checking import counts, refs, repair
from tests.jobs import catch_up
from tests.real.stories import learn, post


def test_health_finds_and_renews_edges_that_contradict_the_magnets(real):
    curator, anna = real.curator, novaberg.entity()
    nodes = [learn(real, text) for text in ("Der Hund bellt im Hof.", "Morgen ist ein Konzert.")]
    both = {f"lzg:{node.pk}" for node in nodes}
    post(real, "bindings/", {"refs": list(both), "add_entities": [anna.pk]})
    catch_up(renew_edges)
    post(real, "bindings/", {"refs": [min(both)], "add_themes": ["Hof"]})
    assert "stale-edges" not in counts(curator)
    catch_up(renew_edges)

    Node.objects.update(entity_ids=[])
    assert refs(curator, "stale-edges") == both
    assert repair(curator, "stale-edges", dry_run=True)["repaired"] == 2
    assert 'name="confirmed"' in curator.page("health/stale-edges/preview/", method="post").text
    changes, answer = Change.objects.count(), repair(curator, "stale-edges")
    assert (answer["change"], answer["repaired"], Change.objects.count()) == (None, 2, changes)
    assert "stale-edges" not in counts(curator)
    catch_up(renew_edges)
    assert "stale-edges" not in counts(curator)
    assert not Edge.objects.filter(shared_entity_ids__contains=[anna.pk]).exists()
