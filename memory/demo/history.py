"""The defects that take a past: a curator made a change, and Novaberg has since undone it."""

from datetime import UTC, datetime

from memory.binding.actions import Binding, bind, retire
from memory.demo.defects import PLANTED, TEXTS
from memory.demo.mind import Mind
from memory.entities.actions.merging import merge_entities
from memory.meaning import imitation
from memory.meaning.models import Renewal
from memory.stores.declared import LONG_TERM, OBJECTS, SHORT_TERM
from memory.stores.models import Edge, Entity, Node, Note, Object, ShortTermEntry
from novaberg_admin.access.grants import Access

_NAMED = TEXTS["history"]


def plant(mind: Mind) -> None:
    access = Access.of_operator(**mind.plan.pair)
    _revive(access)
    _lose_binding(access, mind.cast[_NAMED["lost_entity"]])
    _bind_again(access)
    _bring_name_back(access, mind)
    _outdate_edges(access)
    never = datetime(9999, 12, 30, tzinfo=UTC)
    Note.objects.of(access).filter(name=_NAMED["impossible"]).update(follow_up_at=never)
    # Every row is as it was when its vector and its edges were made.
    Renewal.objects.all().delete()


def _revive(access: Access) -> None:
    node = Node.objects.of(access).get(text__startswith=_NAMED["revived"])
    retire(access, [f"{LONG_TERM.name}:{node.pk}"])
    Node.objects.filter(pk=node.pk).update(active=True)


def _lose_binding(access: Access, entity_id: int) -> None:
    node = Node.objects.of(access).get(text__contains=_NAMED["promoted"])
    entry = ShortTermEntry.objects.get(key=node.source_key)
    # The curator came before the promotion, so the node must stay out of the change.
    Node.objects.filter(pk=node.pk).update(source_key="")
    bind(access, [f"{SHORT_TERM.name}:{entry.id}"], Binding(add_entities=[entity_id]))
    Node.objects.filter(pk=node.pk).update(source_key=node.source_key, entity_ids=node.entity_ids)


def _bind_again(access: Access) -> None:
    thing = Object.objects.of(access).get(name=_NAMED["rebound"])
    assert thing.entity_id
    bind(access, [f"{OBJECTS.name}:{thing.pk}"], Binding(remove_entities=[thing.entity_id]))
    Object.objects.filter(pk=thing.pk).update(entity_id=thing.entity_id, bound_by=thing.bound_by)


def _bring_name_back(access: Access, mind: Mind) -> None:
    def create(name: str) -> int:
        entity = Entity(user_id=access.user_id, name=name, embedding=imitation.embed(name))
        Entity.insert([entity])
        return int(entity.pk)

    nickname, name = _NAMED["returned"]
    merge_entities(access, mind.cast[name], [create(nickname)])
    create(nickname)


def _outdate_edges(access: Access) -> None:
    """They name a theme that their nodes don't have."""
    edges = Edge.objects.of(access).filter(reasons=["themen"]).order_by("a_id", "pk")
    chosen = list(edges.distinct("a_id").values_list("pk", flat=True)[: PLANTED["stale-edges"]])
    Edge.objects.filter(pk__in=chosen).update(shared_themes=[_NAMED["former_theme"]])
