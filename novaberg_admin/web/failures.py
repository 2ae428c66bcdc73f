"""What to tell the user when a request can't be served."""

import errno

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _
from psycopg import errors

from novaberg_admin import probe
from novaberg_admin.errors import Forbidden, Invalid, Refusal, Unavailable


class TooLarge(Refusal):
    status = 413


def unverified() -> Forbidden:
    return Forbidden(
        _("This request's CSRF token is missing or out of date. Reload the page and try again.")
    )


def as_refusal(error: BaseException) -> Refusal | None:
    """None for a fault of ours."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, RequestDataTooBig | TooManyFieldsSent):
        return Invalid(_("This request is too large."))
    if isinstance(error.__cause__, errors.UndefinedColumn | errors.UndefinedTable):
        probe.forget()
        return Unavailable(_("Novaberg's tables have just changed. Try again."))
    if isinstance(error.__cause__, errors.InsufficientPrivilege | errors.ReadOnlySqlTransaction):
        return Forbidden(_("The dashboard's database role isn't allowed to do this."))
    if isinstance(error.__cause__, errors.DiskFull):
        return Unavailable(_("PostgreSQL's disk is full, so nothing was changed. Free some space."))
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Unavailable(_("The dashboard's disk is full. Free some space."))
    if isinstance(error, OperationalError | InterfaceError):
        return Unavailable(_("PostgreSQL can't be reached. Try again in a moment."))
    return None
