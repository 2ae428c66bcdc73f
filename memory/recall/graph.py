"""The nodes and edges that a replay reads."""

from collections.abc import Collection, Sequence

from memory.recall.rules import Candidate, Reached, Step
from memory.stores.models import Edge, Node
from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch

_FROM, _TO, _WEIGHT, *_SHARED = (
    str(Edge.fields()[name].column)
    for name in ("a_id", "b_id", "weight", "shared_entity_ids", "shared_themes", "days_apart")
)


def candidates(access: Access, ids: Collection[int]) -> dict[int, Candidate]:
    nodes = Node.objects.by_id(access, ids, "decayed_weight", "emotion", "active")
    return {
        pk: Candidate(pk, node.decayed_weight or 0.0, node.emotion or "", node.active)
        for pk, node in nodes.items()
    }


def follow(access: Access, frontier: Sequence[Reached], fan_out: int) -> list[list[Step]]:
    """An edge that leads out of the pair is dropped."""
    steps: list[list[Step]] = [[] for _origin in frontier]
    if not frontier or not Edge.installed():
        return steps
    # A statement like hers for each node, so that equal weights fall as they do for her.
    selects = (
        f"""(SELECT {place}, {_FROM}, {_TO}, {", ".join(_SHARED)} FROM {Edge._meta.db_table}
        WHERE {_FROM} = {origin.node.id} {_not_back(origin)}
        ORDER BY {_WEIGHT} DESC LIMIT {fan_out})"""
        for place, origin in enumerate(frontier)
    )
    edges = fetch(" UNION ALL ".join(selects))
    targets = candidates(access, {target_id for _place, _source_id, target_id, *_ in edges})
    for place, source_id, target_id, entity_ids, themes, days_apart in edges:
        if target := targets.get(target_id):
            step = Step(source_id, target, entity_ids or (), themes or (), days_apart is not None)
            steps[place].append(step)
    return steps


def _not_back(origin: Reached) -> str:
    return "" if origin.previous_id is None else f"AND {_TO} <> {origin.previous_id}"
