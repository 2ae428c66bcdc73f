"""The relations that a fact can state, by Novaberg's names."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from memory.stores.models import EntityType, Fact

PLACE, PERSON, ANIMAL = EntityType.PLACE, EntityType.PERSON, EntityType.ANIMAL


class Relation(NamedTuple):
    name: str
    label: StrOrPromise
    object_type: EntityType | None
    """None for a plain value."""
    single_valued: bool = False


RELATIONS = {
    relation.name: relation
    for relation in [
        Relation("wohnt_in", _("lives in"), PLACE, True),
        Relation("geboren_in", _("was born in"), PLACE, True),
        Relation("arbeitet_in", _("works in"), PLACE),
        Relation("heimat", _("is at home in"), PLACE),
        Relation("hat_mutter", _("has the mother"), PERSON, True),
        Relation("hat_vater", _("has the father"), PERSON, True),
        Relation("hat_partner", _("has the partner"), PERSON, True),
        Relation("hat_ehemann", _("has the husband"), PERSON, True),
        Relation("hat_ehefrau", _("has the wife"), PERSON, True),
        Relation("hat_schwester", _("has the sister"), PERSON),
        Relation("hat_bruder", _("has the brother"), PERSON),
        Relation("hat_tochter", _("has the daughter"), PERSON),
        Relation("hat_sohn", _("has the son"), PERSON),
        Relation("hat_nachbar", _("has the neighbour"), PERSON),
        Relation("hat_freund", _("has the friend (m.)"), PERSON),
        Relation("hat_freundin", _("has the friend (f.)"), PERSON),
        Relation("hat_kollege", _("has the colleague (m.)"), PERSON),
        Relation("hat_kollegin", _("has the colleague (f.)"), PERSON),
        Relation("hat_chef", _("has the boss"), PERSON),
        Relation("hat_haustier", _("has the pet"), ANIMAL),
        Relation("heisst", _("is called"), None, True),
        Relation("arbeitet_als", _("works as"), None, True),
        Relation("hat_hobby", _("has the hobby"), None),
    ]
}


def relation_label(name: str) -> str:
    return str(RELATIONS[name].label) if name in RELATIONS else name.replace("_", " ")


def is_single_valued(fact: Fact) -> bool:
    """Older versions of Novaberg don't store it with the fact."""
    if fact.single_valued is not None:
        return bool(fact.single_valued)
    return fact.relation in RELATIONS and RELATIONS[fact.relation].single_valued
