"""Which pairs there are. Novaberg has no table of them, so we look at whose rows exist."""

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from django.apps import apps
from django.db.models import Index
from django.utils.translation import gettext as _

from novaberg_admin.access.grants import EVERYTHING, Access
from novaberg_admin.access.models import EVERY_CHARACTER, Grant
from novaberg_admin.database import fetch
from novaberg_admin.errors import Missing
from novaberg_admin.scope import Scoped

# As SQL, because every request runs it.
_ROLES = f"""SELECT character_id, role FROM {Grant._meta.db_table}
    WHERE account_id = %s AND user_id = %s"""


class Pair(NamedTuple):
    user_id: str
    character_id: str


def characters_of(user_id: str) -> set[str]:
    return {pair.character_id for pair in known_pairs() if pair.user_id == user_id}


def granted(account: Any, user_id: str, character_id: str) -> Access:
    roles = EVERYTHING if account.is_superuser else dict(fetch(_ROLES, [account.pk, user_id]))
    if character_id == EVERY_CHARACTER or not roles.keys() & {character_id, EVERY_CHARACTER}:
        raise nothing_here()
    if character_id not in roles:
        require_existing(Pair(user_id, character_id))
    return Access(user_id, character_id, account.get_username(), roles)


@cache
def require_existing(pair: Pair) -> None:
    """Under a `*` grant, a mistyped character must not become a pair. Only a find is kept."""
    if pair not in known_pairs():
        raise nothing_here()


def nothing_here() -> Missing:
    return Missing(_("There is nothing here, or it isn't yours to see."))


def granted_pairs(account: Any) -> list[Access]:
    """The pairs to offer: those granted by name, and the known ones that a `*` covers."""
    known = known_pairs()
    roles: dict[str, dict[str, str]] = {}
    if account.is_superuser:
        roles = {pair.user_id: dict(EVERYTHING) for pair in known}
    else:
        for grant in Grant.objects.filter(account=account):
            roles.setdefault(grant.user_id, {})[grant.character_id] = grant.role
    pairs = {Pair(user, name) for user in roles for name in roles[user] if name != EVERY_CHARACTER}
    pairs |= {pair for pair in known if EVERY_CHARACTER in roles.get(pair.user_id, {})}
    return [Access(*pair, account.get_username(), roles[pair.user_id]) for pair in sorted(pairs)]


def siblings(access: Access) -> list[Access]:
    """The same account's access to each of the user's pairs that it is granted."""
    characters = {access.character_id, *access.roles} - {EVERY_CHARACTER}
    if access.sees_shared:
        characters |= characters_of(access.user_id)
    return [replace(access, character_id=character) for character in sorted(characters)]


def known_pairs() -> list[Pair]:
    scoped = [model for model in apps.get_models() if issubclass(model, Scoped)]
    walks = [_walk(model) for model in scoped if model.has("character_id")]
    return sorted(Pair(*row) for row in fetch(" UNION ".join(filter(None, walks))) if all(row))


def _walk(model: type[Scoped]) -> str | None:
    """Hop from pair to pair along the table's index, which takes the same time at any size."""
    index = next((index for index in model._meta.indexes if _starts_with_pair(index)), None)
    if index is None:
        return None
    indexed = model.fields()["active"].column if index.condition else "true"
    rows = f"SELECT user_id, character_id FROM {model._meta.db_table} WHERE {indexed}"
    first = "ORDER BY user_id, character_id LIMIT 1"
    after = "(user_id, character_id) > (p.user_id, p.character_id)"
    return f"""(
        WITH RECURSIVE p AS (
            ({rows} {first}) UNION ALL SELECT n.* FROM p, LATERAL ({rows} AND {after} {first}) n
        ) SELECT * FROM p
    )"""


def _starts_with_pair(index: Index) -> bool:
    names = index.fields or [getattr(part, "name", "") for part in index.expressions]
    return names[:2] == ["user_id", "character_id"]
