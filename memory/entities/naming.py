"""The names and aliases that a text may mention."""

from collections.abc import Iterable

import orjson

from memory.stores.models import Alias, Entity
from novaberg_admin.database import fetch
from novaberg_admin.language.sieve import sifted

_ACTIVE = f"FROM {Entity._meta.db_table} WHERE user_id = %(user)s AND aktiv"
_NAMES = f"""SELECT json_build_array(array_agg(name), array_agg(id))::text FROM (
    SELECT name, id {_ACTIVE}
    UNION ALL
    SELECT name, entity_id FROM {Alias._meta.db_table}
    WHERE user_id = %(user)s AND active AND entity_id IN (SELECT id {_ACTIVE})
) names"""


def names_with(user_id: str, words: Iterable[str]) -> list[tuple[str, int]]:
    """At least those that have one of these folded words, each with its active entity's id.

    They are all of the user's, so check which of the entities the account may see.
    """
    if not Entity.installed():
        return []
    names, ids = orjson.loads(fetch(_NAMES, {"user": user_id})[0][0])
    return [(names[at], ids[at]) for at in sifted(names or [], words)]
