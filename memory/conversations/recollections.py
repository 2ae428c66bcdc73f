"""What the character recalled for a turn, as far as Novaberg's log says."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet

from memory.stores.models import LogRow
from novaberg_admin.access.grants import Access

_BY_MEANING = Q(node="enricher", source="memory", kind="switch")
_BY_ENTITY = Q(node="erinnerungsanker", source="erinnerungsanker", kind="berechnung")
_LISTS = ("content__lzg_resonanz_ids", "content__knoten_neu_ids")
_IDS = range(2**31)


def logged(access: Access, turn_ids: Collection[str]) -> dict[str, list[int]]:
    """The ids of the nodes, by turn. A turn is absent if its log doesn't say."""
    if not (turn_ids := set(turn_ids) - {""}):
        return {}
    rows = _rows(access).filter(turn_id__in=turn_ids)
    found: dict[str, list[int]] = defaultdict(list)
    for turn_id, *lists in rows.order_by("pk").values_list("turn_id", *_LISTS):
        for ids in lists:
            if isinstance(ids, list):
                found[turn_id] += [pk for pk in ids if type(pk) is int and pk in _IDS]
    return {turn_id: list(dict.fromkeys(ids)) for turn_id, ids in found.items()}


def turns_of(access: Access, node_id: int) -> "QuerySet[LogRow, dict[str, Any]]":
    """The turns that recalled a node. This reads the whole log."""
    names_it = Q(*((f"{ids}__contains", [node_id]) for ids in _LISTS), _connector=Q.OR)
    return _rows(access).filter(names_it).values("turn_id")


def _rows(access: Access) -> QuerySet[LogRow]:
    """Some have no pair. They belong to their turn, and the nodes are scoped when looked up."""
    own = Q(user_id=access.user_id) | Q(user_id=None)
    own &= Q(character_id=access.character_id) | Q(character_id=None)
    return LogRow.objects.filter(own, _BY_MEANING | _BY_ENTITY).exclude(turn_id="")
