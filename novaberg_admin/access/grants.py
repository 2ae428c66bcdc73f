"""What an account may do in a pair. An `Access` is the proof that every read and write asks for."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self
from urllib.parse import urlencode

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from novaberg_admin.access.models import EVERY_CHARACTER, Role
from novaberg_admin.errors import Forbidden

EVERYTHING = {EVERY_CHARACTER: Role.CURATOR}


@dataclass(frozen=True)
class Access:
    user_id: str
    character_id: str
    actor: str
    roles: Mapping[str, str]
    """The account's roles with this user, by character."""
    gesture: str = field(default="", compare=False)
    """Names the request's one change, so that sending it again doesn't make another."""

    @classmethod
    def of_operator(cls, user_id: str, character_id: str) -> Self:
        """For commands, whose caller holds the database's own credentials."""
        return cls(user_id, character_id, "operator", EVERYTHING)

    @property
    def sees_shared(self) -> bool:
        """Rows without a character may stem from any, even one that we don't know of."""
        return EVERY_CHARACTER in self.roles

    @property
    def can_write(self) -> bool:
        return not settings.READ_ONLY and self._curates(self.character_id)

    @property
    def can_write_shared(self) -> bool:
        return not settings.READ_ONLY and self._curates(EVERY_CHARACTER)

    @property
    def key(self) -> Hashable:
        """Equal for all who see the same rows. Without `*`, entities depend on the account."""
        account = None if self.sees_shared else (self.actor, *sorted(self.roles))
        return self.user_id, self.character_id, account

    def require_write(self) -> None:
        if settings.READ_ONLY:
            raise Forbidden(_("This installation is read-only."))
        if not self.can_write:
            raise Forbidden(_("You may view this pair, but not change it."))

    def can_write_to(self, character_id: str | None) -> bool:
        """None stands for rows that all of the user's characters share."""
        return self.can_write and self._curates(character_id or EVERY_CHARACTER)

    def require_write_to(self, character_id: str | None) -> None:
        self.require_write()
        if not self.can_write_to(character_id):
            raise Forbidden(_("This needs a curator's grant on all of this user's characters (*)."))

    def url(self, name: str, *args: object, query: Mapping[str, Any] | None = None) -> str:
        path = _path(name, self.user_id, self.character_id, *map(str, args))
        encoded = urlencode(query, doseq=True) if query else ""
        return f"{path}?{encoded}" if encoded else path

    def _curates(self, character_id: str) -> bool:
        return Role.CURATOR in (self.roles.get(character_id), self.roles.get(EVERY_CHARACTER))


@lru_cache(maxsize=4096)
def _path(name: str, *args: str) -> str:
    return reverse(name, args=args)
