"""How much a calendar file may hold."""

from typing import Any

from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid, Refusal

MOST_BYTES = 20 * 2**20
MOST_ENTRIES = 50_000
MOST_REPEATS = 4 * MOST_ENTRIES
"""Counting those before the chosen dates, which must be stepped through."""
MOST_DRY_RULES = 20
"""Rules that never match, such as every 30 February. Each takes long to tell."""


class TooMuch(Refusal):
    """Refuses the whole file, where `Invalid` skips one event."""

    def __init__(self, message: str = "") -> None:
        message = message or _(
            "This file gives more than 50,000 entries. "
            "Split it, or choose closer dates for its repeating events."
        )
        super().__init__(message, field="file")


def uploaded(request: Any) -> bytes:
    """The request's `file`. One that announces too great a size is not even received."""
    length = request.META.get("CONTENT_LENGTH") or ""
    too_large = Invalid(_("This file is larger than 20 MB."), field="file")
    if length.isdecimal() and int(length) > MOST_BYTES + 2**20:
        raise too_large
    if not (file := request.FILES.get("file")):
        raise Invalid(_("Choose a calendar file."), field="file")
    if file.size > MOST_BYTES:
        raise too_large
    data: bytes = file.read()
    return data
