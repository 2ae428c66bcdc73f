"""The relations that a fact can state, by Novaberg's names, and how a person would say them."""

import re
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from memory.stores.models import EntityType, Fact
from novaberg_admin.language.dictionary import with_umlauts

PLACE, PERSON, ANIMAL = EntityType.PLACE, EntityType.PERSON, EntityType.ANIMAL


class Relation(NamedTuple):
    name: str
    sentence: StrOrPromise
    object_type: EntityType | None
    """None for a plain value."""
    single_valued: bool = False

    @property
    def label(self) -> str:
        return self.said_of("…", "…")

    def said_of(self, subject: str, object: str) -> str:
        return str(self.sentence) % {"subject": subject, "object": object}


RELATIONS = {
    relation.name: relation
    for relation in [
        Relation("wohnt_in", _("%(subject)s lives in %(object)s"), PLACE, True),
        Relation("geboren_in", _("%(subject)s was born in %(object)s"), PLACE, True),
        Relation("arbeitet_in", _("%(subject)s works in %(object)s"), PLACE),
        Relation("heimat", _("%(subject)s is at home in %(object)s"), PLACE),
        Relation("hat_mutter", _("%(subject)s’s mother is %(object)s"), PERSON, True),
        Relation("hat_vater", _("%(subject)s’s father is %(object)s"), PERSON, True),
        Relation("hat_partner", _("%(subject)s’s partner is %(object)s"), PERSON, True),
        Relation("hat_ehemann", _("%(subject)s’s husband is %(object)s"), PERSON, True),
        Relation("hat_ehefrau", _("%(subject)s’s wife is %(object)s"), PERSON, True),
        Relation("hat_schwester", _("%(subject)s has a sister: %(object)s"), PERSON),
        Relation("hat_bruder", _("%(subject)s has a brother: %(object)s"), PERSON),
        Relation("hat_tochter", _("%(subject)s has a daughter: %(object)s"), PERSON),
        Relation("hat_sohn", _("%(subject)s has a son: %(object)s"), PERSON),
        Relation("hat_nachbar", _("%(subject)s has a neighbour: %(object)s"), PERSON),
        Relation("hat_freund", _("%(subject)s has a male friend: %(object)s"), PERSON),
        Relation("hat_freundin", _("%(subject)s has a female friend: %(object)s"), PERSON),
        Relation("hat_kollege", _("%(subject)s has a male colleague: %(object)s"), PERSON),
        Relation("hat_kollegin", _("%(subject)s has a female colleague: %(object)s"), PERSON),
        Relation("hat_chef", _("%(subject)s has a boss: %(object)s"), PERSON),
        Relation("hat_haustier", _("%(subject)s has a pet: %(object)s"), ANIMAL),
        Relation("heisst", _("%(subject)s is called %(object)s"), None, True),
        Relation("arbeitet_als", _("%(subject)s works as %(object)s"), None, True),
        Relation("hat_hobby", _("%(subject)s has a hobby: %(object)s"), None),
    ]
}
_STORED_RELATION = re.compile(f" ({'|'.join(RELATIONS).replace('_', '[ _]')}) ", re.IGNORECASE)
# Novaberg names its relations in lower-case ASCII, and they stand between subject and object.
_PERHAPS_RESPELLED = re.compile(r"(?<= )[a-z]{0,20}(?:[aou]e|ss)[a-z]{0,20}(?= )")


def stored_text(subject: object, relation: str, object: object) -> str:
    """As Novaberg words a fact for its prompt."""
    return f"{subject} {relation.replace('_', ' ')} {object}"


def as_sentence(text: str) -> str:
    """A stored text in the reader's language: "Anna hat vater Hans" says who her father is."""
    found = _STORED_RELATION.search(text)
    if not found or not (relation := RELATIONS.get(found[1].lower().replace(" ", "_"))):
        return _PERHAPS_RESPELLED.sub(lambda word: with_umlauts(word[0]), text)
    return relation.said_of(text[: found.start()], text[found.end() :])


def is_single_valued(fact: Fact) -> bool:
    """Older versions of Novaberg don't store it with the fact."""
    if fact.single_valued is not None:
        return bool(fact.single_valued)
    return fact.relation in RELATIONS and RELATIONS[fact.relation].single_valued
