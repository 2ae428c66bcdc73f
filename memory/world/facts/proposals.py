"""What a curator says, checked before it becomes a fact."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from memory.entities.finding import bindable_entities, one_entity, only_namesake
from memory.entities.rules import LONGEST_NAME
from memory.stores.models import Entity, EntityType, Fact
from memory.stores.relations import RELATIONS, Relation, as_sentence, is_single_valued
from memory.world.facts.filters import REFERENCE, Flag, flags
from memory.world.facts.review import statement
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.language.folding import fold
from novaberg_admin.text import checked_name

LONGEST_VALUE = 500
Party = int | str
"""An entity's id, or its name. One that no entity has is created."""


@dataclass(frozen=True)
class Statement:
    subject: Party
    relation: str
    object: Party | None = None
    value: str | None = None


@dataclass(frozen=True)
class Proposal:
    """A statement that is well-formed, new, and passes the reference filter."""

    subject: Entity
    relation: Relation
    object: Entity | str
    doubts: list[Flag]
    """Of its substance, which only the curator can judge."""
    replaces: list[Fact]

    @property
    def sentence(self) -> str:
        return self.relation.said_of(str(self.subject), str(self.object))


def propose(access: Access, said: Statement) -> Proposal:
    if not (relation := RELATIONS.get("_".join(fold(said.relation).split()))):
        message = _("The relation must be one of %(names)s.") % {"names": ", ".join(RELATIONS)}
        raise Invalid(message, field="relation")
    subject = _party(access, said.subject, "subject", EntityType.OTHER)
    object = _object(access, said, relation)
    if isinstance(object, Entity) and (subject.pk, subject.name) == (object.pk, object.name):
        raise Invalid(_("A fact needs two different parties."), field="object")
    doubts = flags(subject, relation.name, object)
    if doubts and doubts[0].filter == REFERENCE:
        raise Invalid(doubts[0].reason, field="subject", filter=REFERENCE)
    stored = Fact.objects.of(access).filter(active=True, relation=relation.name)
    peers = list(stored.filter(subject_id=subject.pk)) if subject.pk else []
    same = statement(subject.pk, relation.name, *stored_form(object))
    for peer in peers:
        if statement(peer.subject_id, peer.relation, peer.object_id, peer.object_value) == same:
            raise Conflict(
                _("“%(text)s” is known already.") % {"text": as_sentence(peer.text)},
                existing=peer.pk,
            )
    replaces = [peer for peer in peers if relation.single_valued or is_single_valued(peer)]
    return Proposal(subject, relation, object, doubts, replaces)


def stored_form(object: Entity | str) -> tuple[int | None, str | None]:
    return (None, object) if isinstance(object, str) else (object.pk, None)


def _object(access: Access, said: Statement, relation: Relation) -> Entity | str:
    if relation.object_type is None:
        if said.object is not None:
            raise Invalid(_("This relation takes a plain value, not an entity."), field="object")
        return checked_name(said.value or "", "value", LONGEST_VALUE)
    if said.object is None or said.value:
        raise Invalid(_("This relation takes an entity, not a plain value."), field="object")
    object = _party(access, said.object, "object", relation.object_type)
    if EntityType.of(object.type) not in (relation.object_type, EntityType.OTHER):
        message = _("This relation needs the type %(needed)s, and “%(name)s” has %(type)s.")
        details = {"needed": relation.object_type.label, "name": object, "type": object.type_label}
        raise Invalid(message % details, field="object")
    return object


def _party(access: Access, party: Party, field: str, type_if_new: EntityType) -> Entity:
    if isinstance(party, int):
        return one_entity(access, *bindable_entities(access, [party], field))
    name = checked_name(party, field, LONGEST_NAME)
    return only_namesake(access, name, field) or Entity(name=name, type=type_if_new)
