"""How much a calendar file may hold, and how much work it may make."""

from dataclasses import dataclass, field
from time import thread_time
from typing import Any

from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid, Refusal

MOST_BYTES = 20 * 2**20
"""Of the file, and of the texts that its entries add up to."""
MOST_ENTRIES = 50_000
MOST_REPEATS = 1_000_000
"""Counting those before the chosen dates, which must be stepped through."""
MOST_DRY_RULES = 20
"""Rules that never match, such as every 30 February. Each takes long to tell."""
MOST_SECONDS = 120


class TooMuch(Refusal):
    """Refuses the whole file, where `Invalid` skips one event."""

    def __init__(self, cause: str) -> None:
        advice = _("Split it, or choose closer dates for its repeating events.")
        super().__init__(f"{cause} {advice}", field="file")


@dataclass
class Budget:
    """What reading a file has used so far. Nothing is locked or written until all is read."""

    entries: int = 0
    text_bytes: int = 0
    repeats: int = 0
    dry_rules: int = 0
    began: float = field(default_factory=thread_time)

    def check(self, coming_entries: int = 0) -> None:
        if self.entries + coming_entries > MOST_ENTRIES:
            raise TooMuch(_("This file gives more than 50,000 entries."))
        if self.text_bytes > MOST_BYTES:
            raise TooMuch(_("The entries of this file would hold more than 20 MB of text."))
        if self.dry_rules > MOST_DRY_RULES:
            raise TooMuch(_("This file has more than 20 repeat rules that never give a date."))
        if self.repeats > MOST_REPEATS or thread_time() - self.began > MOST_SECONDS:
            raise TooMuch(_("The repeats in this file take too long to work out."))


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
