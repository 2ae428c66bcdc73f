from memory.binding.actions.orders import carry_out
from memory.stores.models import Node, TurnLink
from tests import novaberg
from tests.jobs import catch_up
from tests.real.stories import learn, learn_again, post, undo

CLAIM, QUESTION = "Meine Schwester Anna wohnt in Ulm.", "Wo wohnt meine Schwester Anna?"
NOTHING = {"long_term": [], "short_term": []}


def test_an_absorbed_entry_neither_is_recalled_nor_revives_its_retired_node(real):
    node = learn(real, CLAIM, themes=["Anna"])
    learn_again(real, CLAIM)
    assert TurnLink.objects.filter(node=node).exclude(short_term_key=node.source_key).exists()
    change = post(real, "retirements/", {"refs": [f"lzg:{node.pk}"]})["change"]
    assert real.recall(QUESTION) == NOTHING
    learn(real, "Der Zahnarzttermin wurde verschoben.", themes=["Anna"])
    assert not novaberg.fresh(node).active
    undo(real, change)
    assert node.pk in real.recalled_ids(QUESTION)
    assert real.recall(QUESTION)["short_term"].count(node.text) == 2


def test_a_standing_order_holds_until_the_memory_is_restored(real):
    node = learn(real, CLAIM, themes=["Anna"])
    post(real, "retirements/", {"refs": [f"lzg:{node.pk}"], "reason": "false"})
    learn_again(real, CLAIM)
    assert Node.objects.get().active, "Novaberg didn't revive it."
    carry_out()
    assert real.recall(QUESTION) == NOTHING
    post(real, "restorations/", {"refs": [f"lzg:{node.pk}"]})
    carry_out()
    assert real.recalled_ids(QUESTION) == [node.pk]


def test_a_memory_that_she_revives_pulls_its_neighbours_in_again(real):
    node = learn(real, CLAIM, themes=["Anna"])
    tyres = learn(real, "Die Winterreifen liegen im Keller.", themes=["Anna"])
    post(real, "retirements/", {"refs": [f"lzg:{node.pk}"]})
    catch_up()
    real.remember(CLAIM)
    real.promote()
    catch_up()
    assert set(real.recalled_ids(QUESTION)) == {node.pk, tyres.pk}
