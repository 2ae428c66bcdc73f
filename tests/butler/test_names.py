from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.butler.names.index import Index, last_words
from memory.butler.names.known import KnownNames
from memory.butler.names.new import new_names
from memory.butler.names.words import Words
from novaberg_admin.language.sieve import sifted
from tests.butler.cases import cases

NAMES = [
    *("Anna", "Hans", "Jürgen Müller", "Müller", "Essen", "Mark", "Mai", "Will", "Andrea"),
    *("Englischer Garten", "Berlin", "Berlin Marathon", "Dr. Weiß", "C++", "Tandoor", "Café Größl"),
    *("Lena Vogt", "Lena Brandt", "Leine", "Tom", "tom", "Oma Gerda", "Frankfurt am Main"),
    *("Die Ärzte", "Max"),
]
KNOWN = KnownNames((name, index) for index, name in enumerate(NAMES))


def found(text):
    """Each entity found, with "?" where the words alone leave a doubt."""
    mentions = KNOWN.mentions(Words(text))
    return [NAMES[id_] + "?" * bool(m.doubt) for m in mentions for id_ in m.ids]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Annas Rad steht bei Hans.", ["Anna", "Hans"]),
        ("Das ist Hans' Werkstatt.", ["Hans"]),
        ("That is Anna’s bike.", ["Anna"]),
        ("mit anna und juergen mueller telefoniert", ["Anna", "Jürgen Müller"]),
        ("Der Nutzer hat anna getroffen.", ["Anna"]),
        ("Die Ärzte sind ratlos.", ["Die Ärzte?"]),
        ("Das dauert max. zehn Minuten.", ["Max?"]),
        ("JÜRGEN MÜLLER ruft an.", ["Jürgen Müller"]),
        ("Ju\u0308rgen Mu\u0308llers Auto", ["Jürgen Müller"]),
        ("Er hat **Anna** Blumen geschenkt.", ["Anna"]),
        ("Picknick im Englischen Garten", ["Englischer Garten"]),
        ("Er läuft den Berlin-Marathon.", ["Berlin Marathon"]),
        ("Termin bei Dr. Weiss im Cafe Groessl", ["Dr. Weiß", "Café Größl"]),
        ("Er lernt C++ und nicht C.", ["C++"]),
        ("Er war in Berlin. Marathon läuft er nicht.", ["Berlin"]),
        ("Johanna isst Ananas in der Hansestadt.", []),
        ("Er will schlafen.", []),
        ("Das Essen im Mai kostete eine Mark.", ["Essen?", "Mai?", "Mark?"]),
        ("Mark wohnt in Essen.", ["Mark?", "Essen?"]),
        ("Sie waren im Tandoor.", ["Tandoor"]),
        ("Er will einen Tandoor kaufen.", ["Tandoor?"]),
        ("Jurgen Muller war in Frankfurt.", ["Jürgen Müller?", "Frankfurt am Main?"]),
        ("Doktor Weiß besucht Gerda.", ["Dr. Weiß", "Oma Gerda?"]),
        ("Er liest Anna Seghers.", ["Anna?"]),
        ("Er hat Anna Blumenzwiebeln geschenkt.", ["Anna"]),
        ("Leine und Napf sind neu.", ["Leine?"]),
        ("Anna Sommer ruft an.", ["Anna?"]),
        ("Tom ruft an.", ["Tom?", "tom?"]),
        ("Lena ruft an.", ["Lena Vogt?", "Lena Brandt?"]),
        ("Lena Vogt ruft an.", ["Lena Vogt"]),
        ("Andreas ruft an.", ["Andrea?"]),
        ("Anna-Maria ruft an.", ["Anna?"]),
        ("Anna Kowalski ruft an.", ["Anna?"]),
        ("Die Berliner Luft ist gut.", ["Berlin?"]),
    ],
)
def test_known_names(text, names):
    assert found(text) == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Der Nutzer fährt mit Zoran nach Ljubljana.",
         [("Zoran", "sonstiges"), ("Ljubljana", "ort")]),
        ("Seine Kollegin Ifeoma hat Katjas Hund Bodo gehütet.",
         [("Ifeoma", "person"), ("Katja", "person"), ("Bodo", "tier")]),
        ("Frau Koch hat angerufen.", [("Koch", "person")]),
        ("The user met Ravi Patel in New York.",
         [("Ravi Patel", "sonstiges"), ("New York", "ort")]),
        ("Der Nutzer sitzt in Ruhe mit Freunden bei Kaffee und Kuchen.", []),
        ("Er bringt seiner Frau Rosen.", []),
        ("The user is tired on Monday, and I know it.", []),
    ],
)  # fmt: skip
def test_likely_new_names(text, names):
    assert [(new.name, new.type) for new in new_names(Words(text), [])] == names


def test_a_known_name_is_not_new():
    assert new_names(Words("Heute kam Anna."), [(10, 14)]) == []


words = st.text("abcdefghiklmnoprstuäöüß", min_size=3, max_size=9).map(str.capitalize)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(words, min_size=1, max_size=3).map(" ".join), st.sampled_from(["", "s", "'"]))
def test_any_name_is_found_as_people_type_it(name, ending):
    plain = name.lower().replace("ä", "ae").replace("ö", "oe").replace("ü", "ue").replace("ß", "ss")
    for typed in (name, name.upper(), plain):
        text = Words(f"12 ({typed}{ending}) 34")
        [match] = Index([(name, 1)]).find(text)
        assert (match.first, match.last) == (1, len(text.all) - 2)


def test_the_sieve_keeps_few_names_and_all_that_are_found():
    every = cases("names.tsv")
    more = ["Goethestraße", "Würzburg", "E", "Node.js", "Die Ärzte", "Zoë", "ACME GmbH"]
    names = sorted({*NAMES, *more, *(n for c in every for n in c["entities"].split(";") if n)})
    known, kept = KnownNames(zip(names, count())), []
    for text in [*(c["text"] for c in every), "Goethestr. Wurzburg, E, Nodejs, Zoe, ACME, Aerzte"]:
        kept.append(sifted(names, last_words(text)))
        few = KnownNames((names[at], at) for at in kept[-1])
        assert few.mentions(Words(text)) == known.mentions(Words(text)), text
    assert max(map(len, kept)) < len(names) / 2


def test_the_labelled_sentences():
    every = [(c["text"], set(c["entities"].split(";")) - {""}) for c in cases("names.tsv")]
    names = sorted({name for _text, meant in every for name in meant})
    known = KnownNames((name, index) for index, name in enumerate(names))
    missed, wrongly_sure = [], []
    for text, meant in every:
        offered = [(names[i], m.doubt) for m in known.mentions(Words(text)) for i in m.ids]
        missed += [name for name in meant if name not in dict(offered)]
        wrongly_sure += [name for name, doubt in offered if doubt is None and name not in meant]
    assert (missed, wrongly_sure) == ([], [])
