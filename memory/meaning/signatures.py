"""Nearest neighbours without a vector index, which would change what Novaberg's queries find.

A table of ours holds each node's signature. It only shortlists: the distances are exact.
"""

import pgvector

from memory.meaning.vectors import Vector
from memory.stores.models import Node, Signature
from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch

SHORTLIST = 200
# Retired nodes have signatures too, as they may return, so more are ranked than are needed.
RANKED = 10 * SHORTLIST
NEW_BATCH, SWEEP_BATCH = 2000, 100

_swept = 0

_NODES, _SIGNATURES = Node._meta.db_table, Signature._meta.db_table
_EMBEDDING, _ACTIVE = (Node.fields()[name].column for name in ("embedding", "active"))
_LAST_SIGNED = f"(SELECT coalesce(max(node_id), 0) FROM {_SIGNATURES})"
_OF_PAIR = "user_id = %(user)s AND character_id = %(character)s"

_SIGN = f"""
    WITH batch AS (
        SELECT id, user_id::text, character_id::text, binary_quantize({_EMBEDDING}) bits
        FROM {_NODES} WHERE id > %s ORDER BY id LIMIT %s
    ), written AS (
        INSERT INTO {_SIGNATURES} (node_id, user_id, character_id, bits)
        SELECT * FROM batch b WHERE (user_id, character_id, bits) IS DISTINCT FROM (
            SELECT (user_id, character_id, bits) FROM {_SIGNATURES} WHERE node_id = b.id
        )
        ON CONFLICT (node_id) DO UPDATE
        SET user_id = excluded.user_id, character_id = excluded.character_id, bits = excluded.bits
    )
    SELECT coalesce(max(id), 0) FROM batch
"""
_CANDIDATES = f"""
    SELECT id, {_EMBEDDING} embedding FROM {_NODES}
    WHERE {_OF_PAIR} AND {_ACTIVE} AND {_EMBEDDING} IS NOT NULL
"""
# OFFSET 0 keeps the planner from joining all of the pair's nodes.
_SHORTLISTED = f"""
    SELECT node.* FROM (
        SELECT node_id FROM {_SIGNATURES} WHERE {_OF_PAIR}
        ORDER BY bits <~> binary_quantize(%(vector)s::vector) LIMIT {RANKED}
    ) ranked, LATERAL ({_CANDIDATES} AND id = node_id OFFSET 0) node LIMIT {SHORTLIST}
"""


def closest(access: Access, vector: Vector, limit: int) -> list[tuple[int, float]]:
    """The pair's nearest active nodes, with their cosine distance. Unsigned ones all compete."""
    candidates = _CANDIDATES
    if signed := last_signed():
        candidates = f"({_SHORTLISTED}) UNION ALL ({_CANDIDATES} AND id > {signed})"
    sql = f"SELECT id, embedding <=> %(vector)s::vector FROM ({candidates}) c ORDER BY 2, 1"
    params = {"user": access.user_id, "character": access.character_id}
    return fetch(f"{sql} LIMIT {limit}", params | {"vector": pgvector.Vector(vector).to_text()})


def last_signed() -> int:
    return int(fetch(f"SELECT {_LAST_SIGNED}")[0][0])


def sign_new() -> bool:
    """Sign some of the nodes that Novaberg has added. Whether there were any."""
    return bool(_sign(last_signed(), NEW_BATCH))


def sign_again(node_id: int) -> None:
    """One that is too new to have a signature gets it in its turn."""
    if node_id <= last_signed():
        _sign(node_id - 1, 1)


def sweep() -> None:
    """Sign a few nodes again, as Novaberg's operator can replace their embeddings."""
    global _swept
    _swept = _sign(_swept, SWEEP_BATCH) if last_signed() else 0


def _sign(after: int, count: int) -> int:
    # pgvector has had binary_quantize since 0.7.
    is_possible = Node.has("embedding") and fetch("SELECT to_regtype('halfvec')")[0][0]
    return int(fetch(_SIGN, [after, count])[0][0]) if is_possible else 0
