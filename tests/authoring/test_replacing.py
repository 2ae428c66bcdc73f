import pytest

from memory.authoring.offers import offers
from memory.meaning import imitation
from memory.query import lookup
from memory.stores.models import Alias
from tests import novaberg as nb
from tests.authoring.test_writing import known, post

TAILS = [
    "Nova vermutet, dass Geduld auf Dauer weiter trägt als Ehrgeiz, und will darauf zurückkommen.",
    "Nova hat vorgeschlagen, beim nächsten Besuch ein Kanu zu leihen und die Stadt zu erkunden.",
    "Nova findet, dass ein Name über der Tür aus einem Vorhaben eine Tatsache macht.",
]


@pytest.mark.parametrize(
    ("old", "new", "inherited"),
    [
        ("Anna wohnt in Leipzig.", "Anna wohnt jetzt in Hamburg.", "Anna Tom Kessler"),
        ("Anna wohnt in Leipzig.", "Sie wohnt jetzt in Hamburg.", "Anna Tom Kessler"),
        ("In Leipzig wohnt Anna.", "Sie ist weggezogen.", "Anna Tom Kessler"),
        ("anna wohnt in leipzig", "anna wohnt jetzt in hamburg", "Anna Tom Kessler"),
        ("Anna lives in Leipzig.", "She lives in Hamburg.", "Anna Tom Kessler"),
        ("Anna wohnt in Plagwitz.", "Anna wohnt in Hamburg.", "Anna Tom Kessler"),
        ("Anna mag Lipsia.", "Anna mag Hamburg.", "Anna Tom Kessler"),
        ("Anna wohnt in Leipzig.", "Anna hat Leipzig verlassen.", "Anna Leipzig Tom Kessler"),
        ("Tom ist Annas Chef.", "Max ist Annas Chef.", "Anna Leipzig Kessler"),
        ("Ich arbeite bei Kessler.", "Der Nutzer ist Rentner.", "Anna Leipzig Tom"),
    ],
)
def test_a_successor_inherits_no_name_that_only_the_outdated_text_has(curator, old, new, inherited):
    entities = {name: nb.entity(name).pk for name in ("Anna", "Tom")}
    entities["Leipzig"] = nb.entity("Leipzig", type="ort").pk
    entities["Kessler"] = nb.entity("Kessler Datentechnik").pk
    Alias.objects.create(user_id="meister", name="Lipsia", entity_id=entities["Leipzig"])
    node = known(old, entity_ids=list(entities.values()), themes=["Alltag", "Leipzig"])
    made = post(curator, "memories/", text=new, replaces=[f"lzg:{node.pk}"])
    assert set(made["entities"]) == {entities[name] for name in inherited.split()}
    assert made["themes"] == (["Alltag", "Leipzig"] if "Leipzig" in inherited else ["Alltag"])


@pytest.mark.parametrize(
    ("new", "outdated", "still_true"),
    [
        (
            "Anna wohnt jetzt in Freiburg.",
            ["Anna wohnt in Leipzig.", "Nova weiß, dass Anna mit Lena in Leipzig lebt."],
            [
                "Anna wohnt nicht mehr in Leipzig.",
                "Anna ist von Leipzig nach Freiburg gezogen.",
                "Annas Mutter wohnt in Leipzig.",
                "Anna hat aus Leipzig ein Paket geschickt.",
            ],
        ),
        (
            "Bruno ist acht Jahre alt.",
            ["Bruno ist sieben Jahre alt.", "Bruno ist 4 Jahre alt."],
            ["Lena ist sieben Jahre alt.", "Bruno ist 8 Jahre alt."],
        ),
        (
            "Svenja mag keinen Muskat.",
            ["Svenja mag Muskat.", "Svenja liebt Muskat."],
            ["Svenja mag Risotto, aber nur mit wenig Muskat.", "Paula mag Muskat."],
        ),
    ],
)
def test_one_sentence_of_a_long_text_decides_whether_it_is_outdated(
    nova, new, outdated, still_true
):
    texts = [f"{text} {TAILS[at % 3]}" for at, text in enumerate(outdated + still_true)]
    first, *_others = (known(text) for text in texts)
    found = offers(nova, new, imitation.embed(new), lookup.memory(nova, f"lzg:{first.pk}"))
    assert {memory.text for memory in found.alike} == set(texts[: len(outdated)])


@pytest.mark.parametrize("odd", ["…", "Nicht.", "hat", "- a\n\n- b", "Sie " * 300, '"Anna" -in*'])
def test_odd_texts_get_offers_and_a_preview(curator, odd):
    refs = [f"lzg:{known(text).pk}" for text in (odd, "", "Anna wohnt in Leipzig.")]
    for ref in refs:
        for path in "offers", "preview":
            draft = {"text": odd, "replaces": refs}
            answer = curator.page(f"add/{path}/?replaces={ref}", draft, method="post", htmx=True)
            assert answer.status_code == 200
