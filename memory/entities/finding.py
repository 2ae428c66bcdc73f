"""Entities by what was typed."""

from django.db.models import Case, Q, QuerySet, When
from django.db.models.functions import Length

from memory.query import search
from memory.stores.models import Alias, Entity
from novaberg_admin.access.grants import Access


def entities_named(access: Access, text: str, active: bool = True) -> QuerySet[Entity]:
    """The entities whose name or alias holds the text, or is it without an ending."""
    entities = Entity.objects.of(access).filter(active=active)
    if not (typed := search.spelled(text)):
        return entities.order_by("name", "pk")
    named = Q(name__iregex=typed) | Q(*(("name__iregex", word) for word in search.patterns(text)))
    aliased = (
        Alias.objects.of(access).filter(named, active=True).values_list("entity_id", flat=True)
    )
    closeness = Case(
        When(name__iregex=f"^{typed}$", then=0),
        When(name__iregex=f"^{typed}", then=1),
        When(name__iregex=rf"\m{typed}", then=2),
        default=3,
    )
    found = entities.filter(named | Q(pk__in=list(aliased)))
    return found.order_by(closeness, Length("name"), "name", "pk")
