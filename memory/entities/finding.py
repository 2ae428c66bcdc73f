"""Entities by id and by what was typed, and their other names."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import Case, Q, QuerySet, Value, When
from django.db.models.functions import Length, Lower
from django.db.models.lookups import Exact
from django.utils.translation import gettext as _

from memory.query import search
from memory.stores.models import Alias, Entity
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict, Invalid, Missing
from novaberg_admin.language.folding import match_key


class Named(NamedTuple):
    entity: Entity
    aliases: list[str]
    """Without those that only repeat its name or each other."""

    @property
    def names(self) -> list[str]:
        return [self.entity.name, *self.aliases]


def entities_named(access: Access, text: str, active: bool = True) -> QuerySet[Entity]:
    """The entities whose name or alias holds the text, the closest first."""
    entities = Entity.objects.of(access).filter(active=active)
    if not (typed := search.spelled(text)):
        return entities.order_by("name", "pk")
    named = Q(name__iregex=typed) | Q(*(("name__iregex", word) for word in search.patterns(text)))
    aliases = Alias.objects.of_user(access.user_id).filter(active=True)
    closeness = Case(
        When(_called(text), then=0),
        When(name__iregex=f"^{typed}$", then=1),
        When(pk__in=aliases.filter(name__iregex=f"^{typed}$").values("entity_id"), then=2),
        When(name__iregex=rf"\m{typed}\M", then=3),
        When(name__iregex=f"^{typed}", then=4),
        When(name__iregex=rf"\m{typed}", then=5),
        default=6,
    )
    aliased = list(aliases.filter(named).values_list("entity_id", flat=True))
    found = entities.filter(named | Q(pk__in=aliased))
    return found.order_by(closeness, Length("name"), "name", "pk")


def stored_entities(access: Access, ids: Collection[int]) -> list[Entity]:
    """Each once, in the order given."""
    found = Entity.objects.of(access).in_bulk(ids)
    if absent := set(ids) - found.keys():
        raise Missing(_unknown(min(absent)))
    return [found[pk] for pk in dict.fromkeys(ids)]


def one_entity(access: Access, entity_id: int) -> Entity:
    return stored_entities(access, [entity_id])[0]


def bindable_entities(access: Access, ids: Sequence[int], field: str = "add_entities") -> list[int]:
    found = Entity.objects.by_id(access, ids, "name", "active")
    for pk in ids:
        if pk not in found:
            raise Invalid(_unknown(pk), field=field)
        if not found[pk].active:
            raise Invalid(gone(found[pk]), field=field)
    return list(ids)


def gone(entity: Entity) -> str:
    message = _("“%(name)s” has been retired or merged. You can restore it on its page.")
    return message % {"name": entity.name}


def namesakes(user_id: str, name: str) -> QuerySet[Entity]:
    """The entities that Novaberg finds under this name, whoever may see them."""
    return Entity.objects.of_user(user_id).filter(_called(name), active=True).order_by("pk")


def only_namesake(access: Access, name: str, field: str) -> Entity | None:
    """A name typed in full also finds an entity that the account doesn't see."""
    found = list(Entity.objects.of(access).filter(_called(name), active=True)[:2])
    if len(found) > 1:
        message = _("Several entities are called “%(name)s”. Choose one of them.") % {"name": name}
        raise Conflict(message, field=field)
    return found[0] if found else namesakes(access.user_id, name).first()


def aliases_of(access: Access, ids: Collection[int]) -> QuerySet[Alias]:
    return Alias.objects.of(access).filter(entity_id__in=ids, active=True).order_by("pk")


def with_aliases(access: Access, entities: Collection[Entity]) -> list[Named]:
    names = {entity.pk: {match_key(entity.name): entity.name} for entity in entities}
    for alias in aliases_of(access, names):
        names[alias.entity_id].setdefault(match_key(alias.name), alias.name)
    return [Named(entity, list(names[entity.pk].values())[1:]) for entity in entities]


def one_named(access: Access, entity_id: int) -> Named:
    return with_aliases(access, [one_entity(access, entity_id)])[0]


def _called(name: str) -> Exact:
    return Exact(Lower("name"), Lower(Value(name)))


def _unknown(entity_id: int) -> str:
    return _("There is no entity %(id)d, or it isn't yours to see.") % {"id": entity_id}
