"""Changes to a live Novaberg while no Ollama is set."""

from importlib import import_module

import pytest

from memory.binding.actions import Binding, bind, reword
from memory.entities.actions import create_entity, edit_entity, restore_entity
from memory.meaning.models import Renewal
from memory.meaning.routines import renew_embeddings
from memory.stores.forgetting import forget_expired
from memory.stores.models import Entity
from memory.stores.sync import sync
from novaberg_admin.database import fetch
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.undo import redo, undo
from tests import novaberg
from tests.jobs import catch_up

ULM = "Anna wohnt seit dem Winter in Ulm."
KIEL, JOB = ULM.replace("Ulm", "Kiel"), "Dem Nutzer wurde nach elf Jahren gekündigt."


@pytest.fixture(autouse=True)
def attached(stores, settings):
    settings.EMBEDDED = False


def waiting():
    return set(Renewal.objects.filter(kind="embedding").values_list("table", flat=True))


def test_what_is_undone_or_typed_back_waits_no_longer(nova):
    hashed, anna = novaberg.short_term(ULM), novaberg.entity()
    ref = f"lzg:{novaberg.promote(hashed, keep_hash=True).pk}"
    novaberg.fact(anna)
    reword(nova, ref, KIEL)
    bound = bind(nova, [ref], Binding(add_themes=["Umzug"]))
    renamed = edit_entity(nova, anna.pk, name="Anne")
    assert waiting() == {"lzg", "kzg", "entity", "fact"}
    reword(nova, ref, ULM)
    undo(nova, renamed.change_id)
    assert waiting() == {"kzg"}
    undo(nova, bound.change_id)
    assert waiting() == set()


def test_a_vector_that_is_missing_or_was_made_meanwhile_is_still_due(nova):
    made, anna = create_entity(nova, "Ben").value, novaberg.entity()
    renamings = [edit_entity(nova, pk, name=f"Name {pk}") for pk in (made, anna.pk)]
    Entity.objects.filter(pk=anna.pk).update(summary="Von Novaberg, mit neuem Vektor")
    for done in renamings:
        undo(nova, done.change_id)
    assert set(Renewal.objects.values_list("row", flat=True)) == {str(made), str(anna.pk)}


def test_a_new_entity_waits_only_while_it_is_active(nova):
    made = create_entity(nova, "Ben")
    undo(nova, made.change_id)
    assert waiting() == set()
    restore_entity(nova, made.value)
    assert waiting() == {"entity"}


@pytest.mark.parametrize("store", ["lzg", "kzg"])
def test_small_corrections_do_not_add_up_to_a_rewrite(nova, store):
    ref = f"lzg:{novaberg.node(ULM).pk}" if store == "lzg" else novaberg.short_term(ULM).ref
    reword(nova, ref, "Bruno arbeitet seit dem Winter in Ulm.")
    with pytest.raises(Invalid, match="OLLAMA_GPU_URL"):
        reword(nova, ref, "Bruno arbeitet seit dem Sommer in Kiel.")
    reword(nova, ref, KIEL)


def test_a_rewrite_that_was_embedded_can_be_undone_but_not_redone_against_its_vector(
    nova, settings
):
    settings.EMBEDDED = True
    made = reword(nova, f"lzg:{novaberg.node(ULM).pk}", JOB).change_id
    catch_up(renew_embeddings)
    settings.EMBEDDED = False
    undo(nova, made)
    settings.EMBEDDED = True
    catch_up(renew_embeddings)
    settings.EMBEDDED = False
    with pytest.raises(Invalid, match="OLLAMA_GPU_URL"):
        redo(nova, made)


def test_the_journal_tells_what_the_vectors_of_an_earlier_release_stand_for(nova, settings):
    settings.EMBEDDED = True
    refs = [f"lzg:{novaberg.node(ULM).pk}" for _each in range(2)]
    first, _second = (reword(nova, ref, JOB) for ref in refs)
    undo(nova, first.change_id)
    fetch(import_module("memory.meaning.migrations.0003_made_of_and_sleeper").MADE_OF)
    assert Renewal.objects.get().made_of == {"text": ULM}
    settings.EMBEDDED = False
    reword(nova, refs[1], JOB.replace("elf", "zwölf"))
    reword(nova, refs[1], ULM)
    assert waiting() == set()


def test_an_expired_entry_takes_its_renewal_and_its_words_along(nova):
    hashed = novaberg.short_term(ULM)
    reword(nova, hashed.ref, KIEL)
    novaberg.redis().delete(hashed.key)
    sync()
    catch_up(forget_expired, renew_embeddings)
    assert not Renewal.objects.exists()
