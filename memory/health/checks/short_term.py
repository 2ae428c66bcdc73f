"""Hashes that Novaberg can't use, can't find, or never forgets."""

from collections.abc import Iterator, Sequence

from django.db.models import Q
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from memory.health.findings import Check, Finding, Repair, rewrite
from memory.stores.declared import SHORT_TERM
from memory.stores.models import ShortTermEntry
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Values

_NO_TEXT = _("It has no text."), _("Retire")
_HIDDEN = _("Its time field is empty or no number, so Novaberg can't find it."), _("Clear the time")
_NO_EXPIRY = _("It never expires.")
_FLAWS = {
    "encoding": _("Some of it isn't valid text, and is shown with substitutes."),
    "theme": _("One of its themes is far too long, and is shown cut short."),
    "unreadable": _("It couldn't be read. The dashboard's log has the reason."),
}


def _broken(access: Access) -> Iterator[Finding]:
    # The carrier's own rows leave out twins and entries without a text, and both count here.
    entries = ShortTermEntry.objects.of(access).filter(
        Q(text="")
        | Q(broken_anchor__isnull=False)
        | Q(expires_at__gte=ShortTermEntry.NEVER)
        | Q(flaw__in=_FLAWS),
        active=True,
        expires_at__gt=Now(),
    )
    for number, key, text, anchor, flaw in entries.values_list(
        "id", "key", "text", "broken_anchor", "flaw"
    ):
        # An unreadable entry only seems to have no text, and must not be retired for that.
        if flaw == "unreadable" or (flaw and text and anchor is None):
            yield Finding(SHORT_TERM, number, key, _FLAWS[flaw], detail=flaw)
        elif not text:
            yield Finding(SHORT_TERM, number, key, *_NO_TEXT, certain=True, detail="text")
        elif anchor is not None:
            yield Finding(SHORT_TERM, number, key, *_HIDDEN, certain=True, detail="time")
        else:
            yield Finding(SHORT_TERM, number, key, _NO_EXPIRY, detail="expiry")


def _mend(draft: Draft, findings: Sequence[Finding]) -> None:
    def mended(row: Values) -> Values:
        return {"broken_anchor": None} if row["text"] else {"active": False}

    rewrite(draft, findings, lambda table: ["text", "broken_anchor", "active"], mended)


BROKEN = Check(
    name="broken-short-term",
    title=_("Broken short-term entries"),
    explanation=_("They are damaged, never expire, or have dropped out of Novaberg's index."),
    find=_broken,
    repair=Repair(gettext_noop("Repaired short-term entries"), _mend),
)
