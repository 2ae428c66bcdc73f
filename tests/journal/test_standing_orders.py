import psycopg
import pytest

from memory.binding.actions import restore, retire, reword
from memory.binding.actions.orders import carry_out
from memory.binding.models import StandingOrder
from memory.stores.models import Node
from novaberg_admin.errors import Unavailable
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.journal.undo import redo, undo
from tests import novaberg
from tests.novaberg import fresh, node, short_term
from tests.processes import Instance, attached, eventually
from tests.stores.test_copies import absorbed_by, is_live


def is_back_for_good(row):
    type(row).objects.filter(pk=row.pk).update(active=True)
    carry_out()
    return fresh(row).active


@pytest.mark.parametrize(("store", "make"), [("lzg", node), ("knowledge", novaberg.knowledge)])
def test_only_what_was_retired_with_a_reason_is_retired_again(curator, store, make):
    ordered, plain = make(), make()
    curator.api("post", "retirements/", {"refs": [f"{store}:{ordered.pk}"], "reason": "False"})
    curator.api("post", "retirements/", {"refs": [f"{store}:{plain.pk}"]})
    assert (is_back_for_good(ordered), is_back_for_good(plain)) == (False, True)
    carry_out()
    actions = list(Change.objects.order_by("pk").values_list("actor", "action"))
    assert actions[2:] == [("curator", "Retired again by standing order")]
    assert "It is false" in curator.page(f"changes/{Change.objects.earliest('pk').pk}/").text


def test_an_unknown_reason_is_refused(curator):
    answer = curator.api("post", "retirements/", {"refs": [f"lzg:{node().pk}"], "reason": "meh"})
    assert (answer.status_code, "outdated" in answer.json()["reason"][0]) == (400, True)


@pytest.mark.parametrize("way", ["restore", "undo", "undo the order's change"])
def test_bringing_a_memory_back_ends_its_order(nova, way):
    memory = node()
    made = retire(nova, [f"lzg:{memory.pk}"], "outdated").change_id
    if way == "undo the order's change":
        assert not is_back_for_good(memory)
        made = Change.objects.latest("pk").pk
    back = restore(nova, [f"lzg:{memory.pk}"]) if way == "restore" else undo(nova, made)
    assert is_back_for_good(memory)
    undo(nova, back.change_id)
    assert not is_back_for_good(memory)


def test_the_first_retirement_can_be_undone_after_its_order_has_fired(nova):
    memory = node()
    made = retire(nova, [f"lzg:{memory.pk}"], "false").change_id
    assert not any(is_back_for_good(memory) for _time in range(2))
    undo(nova, made)
    assert fresh(memory).active
    assert is_back_for_good(memory)
    redo(nova, made)
    assert not is_back_for_good(memory)


def test_restoring_ends_an_order_though_novaberg_was_quicker(nova):
    memory = node()
    retire(nova, [f"lzg:{memory.pk}"], "false")
    Node.objects.update(active=True)
    restore(nova, [f"lzg:{memory.pk}"])
    assert is_back_for_good(memory)


def test_a_row_that_stays_locked_holds_up_no_other_pairs_order(nova, aria, monkeypatch, settings):
    memories = [(nova, node()), (aria, node(character_id="aria"))]
    monkeypatch.setattr("novaberg_admin.database.PATIENCE_SECONDS", 0.1)
    for access, memory in memories:
        retire(access, [f"lzg:{memory.pk}"], "false")
    for _access, locked in memories:
        Node.objects.update(active=True)
        with psycopg.connect(settings.POSTGRES_URL) as other:
            other.execute("SELECT FROM lzg_knoten WHERE id = %s FOR UPDATE", [locked.pk])
            with pytest.raises(Unavailable):
                carry_out()
        assert Node.objects.get(active=True) == locked


def test_a_second_reason_replaces_the_first(nova):
    refs = [f"lzg:{node().pk}"]
    retire(nova, refs, "repeat")
    retire(nova, refs, "private")
    assert StandingOrder.objects.get().reason == "private"


def test_an_entrys_order_reaches_the_node_that_it_still_becomes(nova):
    hashed = short_term()
    retire(nova, [hashed.ref], "private")
    promoted = novaberg.promote(hashed)
    assert not is_back_for_good(promoted)
    restore(nova, [f"lzg:{promoted.pk}"])
    assert is_back_for_good(promoted)


def test_an_entry_that_is_tied_to_the_node_later_goes_too_unless_a_curator_restores_it(nova):
    memory = node()
    retire(nova, [f"lzg:{memory.pk}"], "false")
    late = absorbed_by(memory)
    carry_out()
    assert not is_live(late)
    restore(nova, [late.ref])
    carry_out()
    assert is_live(late)


@pytest.mark.slow
def test_a_running_server_retires_again_and_forgets_by_itself(nova):
    memory, hashed = node(), short_term("Der Code ist 4711")
    retire(nova, [f"lzg:{memory.pk}"], "false")
    reword(nova, hashed.ref, "Der Code ist 9020")
    with Instance(**attached()):
        type(memory).objects.update(active=True)
        novaberg.redis().delete(hashed.key)
        eventually(lambda: not fresh(memory).active)
        eventually(lambda: not Item.objects.filter(after__has_key="text").exists())
