"""A write that is sent again, because its answer was lost, makes no second change."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils.timezone import now
from playwright.sync_api import expect

from memory.binding.actions import Binding, bind
from memory.stores.models import Entity
from novaberg_admin.journal.gestures import Repeated
from novaberg_admin.models import Change
from tests.novaberg import entry, fresh, node
from tests.people import signed_in


def create_entity(person, name, key):
    url, values = "/api/v1/pairs/meister/nova/entities/", {"name": name, "type": "person"}
    return person.post(url, values, "application/json", headers={"Idempotency-Key": key})


def test_the_api_names_the_change_that_a_key_has_made(curator):
    first, again = (create_entity(curator, "Anna", "k1") for _each in range(2))
    assert (first.status_code, again.status_code) == (201, 409)
    assert again.json()["change"] == first.json()["change"]
    colleague = signed_in("colleague", "meister/*:curator")
    assert create_entity(colleague, "Berta", "k1").status_code == 201
    assert create_entity(curator, "Clara", "k" * 201).status_code == 400


def test_a_refused_write_leaves_its_key_free(curator):
    assert create_entity(curator, "", "k1").status_code == 400
    assert create_entity(curator, "Anna", "k1").status_code == 201


def test_a_repeat_that_overtook_the_first_check_is_caught_by_the_action(nova):
    access, refs = replace(nova, gesture="k1"), [f"lzg:{node().pk}"]
    bind(access, refs, Binding(add_themes=["Regen"]))
    with pytest.raises(Repeated):
        bind(access, refs, Binding(add_themes=["Sonne"]))


def test_a_repeated_undo_is_no_error(curator, nova):
    done = bind(nova, [f"lzg:{node().pk}"], Binding(add_themes=["Regen"]))
    headers = {"HX-Request": "true", "Idempotency-Key": "k1"}
    answers = [curator.post(nova.url("undo", done.change_id), headers=headers) for _ in range(2)]
    first, again = (json.loads(answer["HX-Trigger"])["announce"] for answer in answers)
    assert again["url"] == first["url"]
    assert Change.objects.count() == 2


def test_a_lost_answer_is_tried_again_by_the_toast_or_by_the_same_button(tab):
    due = entry("Zahnarzt", follow_up_at=now() - timedelta(hours=1))
    page = tab.open("reminders/")
    tab.lose_next_answer()
    page.locator(".worklist .row").first.press("s")
    again = page.get_by_role("button", name="Try again")
    expect(again).to_be_visible()
    snoozed = fresh(due).follow_up_at
    again.click()
    expect(page.locator("#toasts").get_by_role("button", name="Undo")).to_be_visible()
    assert fresh(due).follow_up_at == snoozed > now()

    page = tab.open("entities/")
    page.keyboard.type("nPaul")
    expect(page.locator("#dialog [name=name]")).to_have_value("Paul")
    tab.lose_next_answer()
    page.keyboard.press("Enter")
    expect(again).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("main").get_by_role("link", name="Paul")).to_be_visible()
    assert (Entity.objects.count(), Change.objects.count()) == (1, 2)
