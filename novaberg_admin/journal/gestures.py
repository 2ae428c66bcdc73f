"""One gesture is one change, even if its answer was lost and the request is sent again."""

from collections.abc import Mapping
from dataclasses import replace

from django.utils.translation import gettext as _

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid, Refusal
from novaberg_admin.journal.models import Change

LONGEST_KEY = 200


class Repeated(Refusal):
    status = 409

    def __init__(self, change: Change) -> None:
        super().__init__(_("This had been saved already."), change=change.pk)
        self.change = change


def for_writing(access: Access, headers: Mapping[str, str]) -> Access:
    """A repeat is told apart before its input is checked, which its own change has outdated."""
    access.require_write()
    key = headers.get("Idempotency-Key", "")
    if len(key) > LONGEST_KEY:
        raise Invalid(_("The Idempotency-Key may have %(n)d characters.") % {"n": LONGEST_KEY})
    access = replace(access, gesture=key)
    refuse_repeat(access)
    return access


def refuse_repeat(access: Access) -> None:
    if not access.gesture:
        return
    own = Change.objects.of(access).filter(actor=access.actor)
    if change := own.filter(gesture=access.gesture).first():
        raise Repeated(change)
