"""Memories by their references, retired or not."""

from collections.abc import Collection, Iterable

from memory.query.memories import COLUMNS, Memory, with_magnets
from memory.stores import refs
from memory.stores.declared import LONG_TERM, SHORT_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier, union
from novaberg_admin.database import fetch
from novaberg_admin.errors import Invalid, Missing


def memories(access: Access, wanted: Collection[str]) -> list[Memory]:
    """Those that exist, in the order asked for. A promoted entry comes back as its node."""
    return _unique(by_ref(access, wanted).values())


def by_ref(access: Access, wanted: Collection[str]) -> dict[str, Memory]:
    """Like `memories`, under the references that were asked for."""
    ids = refs.by_store(wanted)
    promoted = refs.short_term_keys(access, ids[SHORT_TERM]) if SHORT_TERM in ids else {}

    def select(carrier: Carrier, view: str) -> str | None:
        conditions = [f"id = ANY(%({carrier.name})s::bigint[])"] if carrier in ids else []
        if carrier is LONG_TERM and promoted:
            conditions.append("identity = ANY(%(promoted)s)")
        return (
            f"SELECT {COLUMNS} FROM {view} WHERE {' OR '.join(conditions)}" if conditions else None
        )

    params = {carrier.name: list(numbers) for carrier, numbers in ids.items()}
    sql = union(access, select)
    found = (
        [Memory(*row) for row in fetch(sql, params | {"promoted": list(promoted)})] if sql else []
    )
    by_row = {(memory.carrier, memory.id): memory for memory in found}
    by_row |= {(SHORT_TERM, promoted[m.identity]): m for m in found if m.identity in promoted}
    with_magnets(access, found)
    return {ref: by_row[row] for ref in wanted if (row := refs.parse(ref)) in by_row}


def memory(access: Access, ref: str) -> Memory:
    try:
        found = memories(access, [ref])
    except Invalid as refusal:
        raise Missing(refusal.message) from None
    if not found:
        raise refs.missing(*refs.parse(ref))
    return found[0]


def _unique(found: Iterable[Memory]) -> list[Memory]:
    return list({memory.ref: memory for memory in found}.values())
