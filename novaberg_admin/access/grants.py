"""What an account may do in a pair. An `Access` is the proof that every read and write asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self
from urllib.parse import urlencode

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from novaberg_admin.access.models import EVERY_CHARACTER, Grant, Role
from novaberg_admin.access.pairs import Pair, characters_of, known_pairs
from novaberg_admin.database import fetch
from novaberg_admin.errors import Forbidden, Missing

_EVERYTHING = {EVERY_CHARACTER: Role.CURATOR}
# As SQL, because every request runs it.
_ROLES = f"""SELECT character_id, role FROM {Grant._meta.db_table}
    WHERE account_id = %s AND user_id = %s"""


@dataclass(frozen=True)
class Access:
    user_id: str
    character_id: str
    actor: str
    roles: Mapping[str, str]
    """The account's roles with this user, by character."""

    @classmethod
    def granted(cls, account: Any, user_id: str, character_id: str) -> Self:
        roles: Mapping[str, str] = _EVERYTHING
        if not account.is_superuser:
            roles = dict(fetch(_ROLES, [account.pk, user_id]))
        by_name = character_id in roles and character_id != EVERY_CHARACTER
        if by_name or (EVERY_CHARACTER in roles and character_id in characters_of(user_id)):
            return cls(user_id, character_id, account.get_username(), roles)
        raise Missing(_("There is nothing here, or it isn't yours to see."))

    @classmethod
    def of_operator(cls, user_id: str, character_id: str) -> Self:
        """For commands, whose caller holds the database's own credentials."""
        return cls(user_id, character_id, "operator", _EVERYTHING)

    @cached_property
    def sees_shared(self) -> bool:
        """Rows without a character may stem from any, so only who is granted all may see them."""
        return EVERY_CHARACTER in self.roles or characters_of(self.user_id) <= set(self.roles)

    @property
    def can_write(self) -> bool:
        return not settings.READ_ONLY and self._curates(self.character_id)

    @property
    def can_write_shared(self) -> bool:
        if self._curates(EVERY_CHARACTER):
            return self.can_write
        characters = {self.character_id} | characters_of(self.user_id)
        return self.can_write and all(map(self._curates, characters))

    @property
    def key(self) -> tuple[str, str, bool]:
        """Equal for all who see the same rows."""
        return self.user_id, self.character_id, self.sees_shared

    def require_write(self) -> None:
        if settings.READ_ONLY:
            raise Forbidden(_("This installation is read-only."))
        if not self.can_write:
            raise Forbidden(_("You may view this pair, but not change it."))

    def require_write_to(self, character_id: str | None) -> None:
        """None stands for rows that all of the user's characters share."""
        self.require_write()
        if not (self._curates(character_id) if character_id else self.can_write_shared):
            raise Forbidden(_("This needs a curator's grant on all of this user's characters."))

    def siblings(self) -> list[Self]:
        """This account's access to each of the user's pairs that it is granted."""
        return [
            replace(self, character_id=character)
            for character in sorted(characters_of(self.user_id) | {self.character_id})
            if character in self.roles or EVERY_CHARACTER in self.roles
        ]

    def url(self, name: str, *args: object, query: Mapping[str, Any] | None = None) -> str:
        path = _path(name, self.user_id, self.character_id, *map(str, args))
        encoded = urlencode(query, doseq=True) if query else ""
        return f"{path}?{encoded}" if encoded else path

    def _curates(self, character_id: str) -> bool:
        return Role.CURATOR in (self.roles.get(character_id), self.roles.get(EVERY_CHARACTER))


@lru_cache(maxsize=4096)
def _path(name: str, *args: str) -> str:
    return reverse(name, args=args)


def granted_pairs(account: Any) -> list[Access]:
    roles: dict[str, dict[str, str]] = {}
    for grant in Grant.objects.filter(account=account):
        roles.setdefault(grant.user_id, {})[grant.character_id] = grant.role
    pairs = {Pair(user, name) for user in roles for name in roles[user] if name != EVERY_CHARACTER}
    if account.is_superuser:
        roles = {pair.user_id: dict(_EVERYTHING) for pair in known_pairs()}
        pairs = set()
    pairs |= {pair for pair in known_pairs() if EVERY_CHARACTER in roles.get(pair.user_id, {})}
    return [Access(*pair, account.get_username(), roles[pair.user_id]) for pair in sorted(pairs)]
