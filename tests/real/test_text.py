from memory.stores.models import Note
from memory.stores.sync import sync
from tests.real.stories import correct, learn, undo


def test_she_reads_a_corrected_note_and_the_old_one_after_an_undo(real):
    real.say("Notiere bitte den Türcode.", note={"name": "Türcode", "text": "Der Code ist 4711"})
    change = correct(real, f"note:{Note.objects.get().pk}", "Der Code ist 9020")
    prompt = real.say("Wie ist der Türcode?")
    assert ("9020" in prompt, "4711" in prompt) == (True, False)
    undo(real, change)
    prompt = real.say("Wie ist der Türcode?")
    assert ("9020" in prompt, "4711" in prompt) == (False, True)


def test_her_prompt_holds_only_the_corrected_text_of_a_node_and_its_twin(real):
    node = learn(real, "Meine Schwester Anna wohnt in Ulm.")
    change = correct(real, f"lzg:{node.pk}", "Meine Schwester Anna wohnt in Bremen.")
    prompt = real.say("Wo wohnt meine Schwester Anna?")
    assert ("Bremen" in prompt, "Ulm" in prompt) == (True, False)
    undo(real, change)
    recalled = real.recall("Wo wohnt meine Schwester Anna?")
    assert recalled["short_term"] == [recalled["long_term"][0]["text"]] == [node.text]


def test_a_corrected_entry_is_recalled_and_promoted_in_its_new_words(real):
    key = real.remember("Mein Hund heißt Bello.")
    sync()
    correct(real, f"kzg:{key.rpartition(':')[2]}", "Mein Hund heißt Rex.")
    real.promote()
    recalled = real.recall("Wie heißt mein Hund?")
    assert recalled["short_term"] == [recalled["long_term"][0]["text"]] == ["Mein Hund heißt Rex."]
