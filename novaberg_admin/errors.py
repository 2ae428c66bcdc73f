"""Refusals. Rules and actions raise them; pages, the API and commands show their message."""

from typing import Any

from django_stubs_ext import StrOrPromise


class Refusal(Exception):
    status = 400

    def __init__(self, message: StrOrPromise, *, field: str | None = None, **extra: Any) -> None:
        super().__init__(str(message))
        self.message = str(message)
        self.field = field
        self.extra = extra


class Invalid(Refusal):
    """The input is wrong. `field` names the part of it that is."""


class Forbidden(Refusal):
    status = 403


class Missing(Refusal):
    """Absent, or in a pair that isn't granted: the two must look alike."""

    status = 404


class Conflict(Refusal):
    status = 409


class Unavailable(Refusal):
    status = 503
