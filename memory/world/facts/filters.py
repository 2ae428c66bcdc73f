"""The two filters that a fact must pass, as pure rules over German and English words."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from memory.stores.models import Entity, EntityType
from novaberg_admin.language.tokens import word_set, words

REFERENCE, SUBSTANCE, CONSISTENCY = "reference", "substance", "consistency"
LONGEST_READ = 5000

PRONOUNS = word_set(
    """ich du er sie es wir ihr man mich mir dich dir ihn ihm ihnen uns euch sich das dies dieser
    diese dieses jemand niemand etwas alle alles i you he she it we they me him her us them this
    that someone something"""
)
INTERFACE = word_set(
    """nachricht nachrichten antwort antworten frage fragen anfrage eingabe ausgabe prompt chat
    gespräch unterhaltung dialog text aussage kontext thema system nutzer nutzerin benutzer
    benutzerin user assistent assistentin ki bot message answer reply response question input
    output conversation assistant ai"""
)
ROLES = word_set(
    """mann frau kind person mensch leute junge mädchen mutter vater eltern schwester bruder tochter
    sohn freund freundin kollege kollegin chef chefin nachbar nachbarin arzt ärztin hund katze
    familie firma arbeit stadt haus wohnung auto man woman child friend colleague boss neighbour
    dog cat"""
)
DETERMINERS = word_set(
    """der die das ein eine dieser diese dieses mein meine dein deine sein seine ihr ihre unser
    unsere letzte the a an my your his her our their this last"""
)
PASSING_TIMES = word_set(
    """gerade heute jetzt momentan soeben vorhin gestern morgen übermorgen vorgestern nachher
    heutige heutigen vorübergehend today now tonight yesterday tomorrow"""
)
MOODS = word_set(
    """gelaunt laune stimmung müde hungrig durstig wach satt erschöpft gestresst genervt gelangweilt
    aufgeregt nervös traurig wütend sauer froh fröhlich glücklich frustriert erleichtert erkältet
    unterwegs beschäftigt online hunger durst tired hungry bored angry sad happy busy mood"""
)
PASSING_ACTS = word_set(
    """sagt sagte fragt fragte antwortet antwortete erwähnt grüßt begrüßt dankt bedankt lacht
    fühlt says said asks asked replies feels"""
)


class Flag(NamedTuple):
    filter: str
    message: StrOrPromise
    word: str = ""

    @property
    def reason(self) -> str:
        return str(self.message) % {"word": self.word}


def flags(subject: Entity, relation: str, object: Entity | str) -> list[Flag]:
    """Why this is no lasting knowledge about someone or something with a name."""
    said = relation if isinstance(object, Entity) else f"{relation} {object}"
    return [flag for flag in (_reference(subject, object), _substance(said)) if flag]


def _reference(subject: Entity, object: Entity | str) -> Flag | None:
    if _is_only(subject, PRONOUNS):
        return Flag(REFERENCE, _("The subject “%(word)s” is a pronoun."), subject.name)
    if _is_only(subject, INTERFACE):
        return Flag(
            REFERENCE, _("The subject “%(word)s” is a word of the interface."), subject.name
        )
    if subject.type == EntityType.PLACE:
        return Flag(REFERENCE, _("“%(word)s” is a place, and so never a subject."), subject.name)
    unnamed = isinstance(object, str) or _is_only(object, PRONOUNS, INTERFACE, ROLES)
    if unnamed and _is_only(subject, ROLES):
        return Flag(REFERENCE, _("No party to it has a proper name."))
    return None


def _is_only(entity: Entity, *kinds: frozenset[str]) -> bool:
    """The user is someone, by whatever name."""
    *leading, last = words(entity.name)
    is_bare = DETERMINERS.issuperset(leading) and entity.type != Entity.HUMAN
    return is_bare and any(last in kind for kind in kinds)


def _substance(said: str) -> Flag | None:
    beginning = said[:LONGEST_READ].replace("_", " ").split()
    for telltales, message in [
        (PASSING_TIMES, _("“%(word)s” ties it to a moment.")),
        (MOODS, _("“%(word)s” is a state that passes.")),
        (PASSING_ACTS, _("“%(word)s” tells of a conversation, not of the world.")),
    ]:
        for word in beginning:
            if not telltales.isdisjoint(words(word)):
                return Flag(SUBSTANCE, message, word.strip(".,;:!?"))
    return None
