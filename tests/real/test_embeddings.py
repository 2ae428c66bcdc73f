import numpy as np
import pytest

from memory.meaning import diagnosis, routines
from memory.meaning.vectors import hash_vector, stored_vectors
from memory.stores.models import Entity, Node
from memory.stores.sync import sync
from novaberg_admin.errors import Unavailable
from tests import novaberg
from tests.jobs import catch_up
from tests.real.stories import correct, learn, pending, post, undo

CELLO, JOB = "Anna spielt seit dem Winter Cello.", "Dem Nutzer wurde nach elf Jahren gekündigt."


def vector_of(row):
    return stored_vectors(type(row).objects.all(), [row.pk])[0]


def is_of(real, vector, text):
    return np.allclose(vector, real.embed(text), atol=1e-5)


def test_a_rewritten_memory_is_recalled_by_its_new_meaning(real):
    node = learn(real, CELLO, themes=["Alltag"])
    change = correct(real, f"lzg:{node.pk}", JOB)
    assert pending(real) == 2
    catch_up()
    assert pending(real) == 0
    assert real.recall("Wurde der Nutzer entlassen?")["short_term"] == [JOB]
    assert real.recalled_ids("Wurde der Nutzer entlassen?") == [node.pk]
    assert real.recall("Spielt Anna Cello?") == {"long_term": [], "short_term": []}

    undo(real, change)
    catch_up()
    assert real.recalled_ids("Spielt Anna Cello?") == [node.pk]
    assert real.recall("Spielt Anna Cello?")["short_term"] == [CELLO]


def test_a_hashs_vector_follows_its_themes_and_keeps_its_expiry(real):
    key = real.remember(CELLO, salience=0.4, themes=["Musik"])
    sync()
    expiry = novaberg.redis().pexpiretime(key)
    post(real, "bindings/", {"refs": [novaberg.Hash(key).ref], "add_themes": ["Unterricht"]})
    catch_up()
    assert is_of(real, hash_vector(key), f"Thema: Musik, Unterricht. Aussage: {CELLO}")
    assert novaberg.redis().pexpiretime(key) == expiry


def test_an_entitys_vector_follows_its_name_and_summary(real):
    learn(real, CELLO, names=["Anna"])
    anna = Entity.objects.get(name="Anna")
    post(real, f"entities/{anna.pk}/", {"type": "person"}, "patch")
    assert pending(real) == 0
    post(real, f"entities/{anna.pk}/", {"name": "Anna Berg", "summary": "Die Nachbarin"}, "patch")
    made = post(real, "entities/", {"name": "Bruno"})
    catch_up()
    assert is_of(real, vector_of(anna), "Anna Berg: Die Nachbarin")
    assert is_of(real, vector_of(Entity(pk=made["id"])), "Bruno")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 500}, "error 500"),
        ({"status": 404}, "EMBED_MODEL"),
        ({"delay": 1}, "didn't answer"),
        ({"other_model": True}, "doesn't give the vectors"),
    ],
)
def test_while_ollama_fails_the_old_vector_stays_and_the_worker_catches_up(
    real, monkeypatch, fault, cause
):
    node = learn(real, CELLO)
    real.fail(**fault)
    monkeypatch.setattr(routines, "OLLAMA_SECONDS", 0.5)
    monkeypatch.setattr(diagnosis, "OLLAMA_SECONDS", 0.5)
    correct(real, f"lzg:{node.pk}", JOB)
    with pytest.raises(Unavailable, match=cause):
        routines.renew_embeddings()
    routines.renew_embeddings.run_and_record()
    status = real.curator.page(f"memories/lzg:{node.pk}/status/").text
    assert "Pending" in status
    assert cause.replace("'", "&#x27;") in status
    assert cause in next(diagnosis.examine()).text

    real.fail()
    monkeypatch.undo()
    assert is_of(real, vector_of(node), CELLO)
    catch_up()
    assert is_of(real, vector_of(node), JOB)
    assert "have reached her" in real.curator.page(f"memories/lzg:{node.pk}/status/").text
    assert "gives the vectors" in next(diagnosis.examine()).text


def test_a_text_that_changes_while_it_is_embedded_gets_no_stale_vector(real, monkeypatch):
    node = learn(real, CELLO)
    correct(real, f"lzg:{node.pk}", JOB)
    vouched = routines.vouched_vectors

    def meanwhile(*arguments):
        vectors = vouched(*arguments)
        Node.objects.update(text="Der Hund hinkt.")
        novaberg.redis().delete(node.source_key)
        return vectors

    with monkeypatch.context() as patch:
        patch.setattr(routines, "vouched_vectors", meanwhile)
        routines.renew_embeddings()
    assert is_of(real, vector_of(node), CELLO)
    assert not novaberg.redis().exists(node.source_key)
    catch_up()
    assert is_of(real, vector_of(node), "Der Hund hinkt.")
    assert pending(real) == 0


def test_without_ollama_only_a_small_correction_is_taken(real, settings):
    node = learn(real, "Anna wohnt seit dem Winter in Ulm.")
    settings.OLLAMA_GPU_URL = ""
    refused = real.curator.api("patch", f"memories/lzg:{node.pk}/", {"text": JOB})
    assert refused.status_code == 400
    assert "OLLAMA_GPU_URL" in refused.json()["text"][0]
    correct(real, f"lzg:{node.pk}", "Anna wohnt seit dem Winter in Bremen.")
    catch_up()
    memory = real.say("Wo wohnt Anna?")
    assert "Bremen" in memory
    assert "Ulm" not in memory
