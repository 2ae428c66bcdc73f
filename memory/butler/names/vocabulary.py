"""Word lists for telling names from everyday words. All are folded.

The everyday words listed here are those that are most often names as well. `dictionary` has more.
"""

from importlib.resources import files

from timeline.dates.phrases.lexicon import SYMBOLS, THE_USER, words


def _listed(name: str) -> frozenset[str]:
    return words(files("memory.butler.names").joinpath(name).read_text(encoding="utf-8"))


FIRST_NAMES = _listed("first-names.txt")
EVERYDAY_WORDS = _listed("everyday-words.txt")
SURNAMES = words("""
    mueller schmidt schmid schmitt schmitz schneider fischer weber meyer meier maier mayer wagner
    becker schulz schulze hoffmann hofmann schaefer koch bauer richter klein wolf schroeder neumann
    schwarz zimmermann braun krueger hartmann lange krause lehmann koehler herrmann koenig huber
    kaiser fuchs lang scholz moeller weiss jung hahn schubert vogel keller berger winkler roth beck
    lorenz baumann franke albrecht schuster brandt haas graf mann
    yilmaz nguyen smith jones miller brown
""")
TITLES = words("herr herrn frau dr prof mr mrs ms")
RELATIONS = words("""
    freund freundin kollege kollegen kollegin chef chefin nachbar nachbarn nachbarin bruder
    schwester mutter vater sohn tochter onkel tante oma opa cousin cousine neffe neffen nichte enkel
    enkelin partner partnerin schwager schwaegerin mitbewohner mitbewohnerin trainer trainerin
    friend colleague boss neighbour neighbor brother sister mother father son daughter uncle aunt
    niece nephew wife husband
""")
IN_MANY_TITLES = words("""
    termin termine besuch treffen geburtstag jahrestag appointment meeting visit birthday
    anniversary
""")
# As the end of a compound, they leave the meaning to its start: "Zahnarzttermin".
OCCASIONS = IN_MANY_TITLES | words("stunde feier fest party probe kurs reise fahrt abend")
ANIMALS = words("hund huendin katze kater pferd hase kaninchen papagei welpe dog cat horse puppy")
ARTICLES = words("der die das dem den des im am zum zur vom beim ins ans aufs the")
DETERMINERS = ARTICLES | words("""
    ein eine einem einen einer eines kein keine keinen
    sein seine seinem seinen seiner ihre ihrem ihren ihrer mein meine meinem
    meinen meiner unser unsere diese dieser dieses diesem diesen jede jeder jedes jeden viel viele
    etwas a his her their my our your every some
""")  # fmt: skip
FUNCTION_WORDS = DETERMINERS | words("""
    ich du er sie es wir ihr ihm ihn man mir mich dir dich uns sich und oder aber auch nicht nur
    noch schon sehr so da dann denn doch wenn weil dass als wie was wer wo an auf aus bei bis durch
    fuer gegen in mit nach ohne seit ueber um unter von vor zu ist sind war waren hat hatte haben
    wird werden will kann muss soll mag ja nein mal hier dort ab alle alles ganz ganze ganzen
    i you he she it we they me him us them and or but not no yes if as at by for from of on to up
    with is are was were be been has have had do does did can may might must would could should
    that this there then than who what when where why how all any one
""")  # fmt: skip


BEFORE_A_NAME = TITLES | RELATIONS | ANIMALS | {"familie"}


def is_common(key: str) -> bool:
    if key in FUNCTION_WORDS or key in EVERYDAY_WORDS or key in RELATIONS or key in THE_USER:
        return True
    return key in ANIMALS or (key in SYMBOLS and key not in ("jan", "di", "mo", "mi", "sa"))


def has_content(key: str) -> bool:
    """Whether a word says what a text is about, as "und" and "gestern" don't."""
    return not (key in FUNCTION_WORDS or key in THE_USER or key in SYMBOLS or key.isdigit())


def is_telling(key: str) -> bool:
    """Whether a word could single out one entry of a timeline."""
    return len(key) > 2 and key not in IN_MANY_TITLES and has_content(key)
