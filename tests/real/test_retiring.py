from memory.binding.actions.orders import carry_out
from memory.stores.models import Node, TurnLink
from memory.stores.sync import sync
from tests import novaberg
from tests.real.stories import learn, post, undo

CLAIM, QUESTION = "Meine Schwester Anna wohnt in Ulm.", "Wo wohnt meine Schwester Anna?"
NOTHING = {"long_term": [], "short_term": []}


def say_it_again(real):
    """A whole turn, since only that ties the new entry to the node that absorbs it."""
    real.say(CLAIM, salience=0.8, themes=["Anna"])
    real.promote()
    sync()


def test_an_absorbed_entry_neither_is_recalled_nor_revives_its_retired_node(real):
    node = learn(real, CLAIM, themes=["Anna"])
    say_it_again(real)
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
    say_it_again(real)
    assert Node.objects.get().active, "Novaberg didn't revive it."
    carry_out()
    assert real.recall(QUESTION) == NOTHING
    post(real, "restorations/", {"refs": [f"lzg:{node.pk}"]})
    carry_out()
    assert real.recalled_ids(QUESTION) == [node.pk]
