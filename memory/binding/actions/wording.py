"""Correcting a memory's text. Its copies follow by themselves, and so does its embedding."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext_lazy

from memory.binding.actions.permits import writable
from memory.stores.declared import LONG_TERM
from novaberg_admin.carriers import TEXT
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Key, Values
from novaberg_admin.text import checked_text, shortened

LONGEST_TEXT = 100_000


@action(
    gettext_noop("Corrected the wording"),
    ngettext_lazy("Corrected a memory", "Corrected %(n)d memories", "n"),
)
def reword(draft: Draft, ref: str, text: str, was: str | None = None) -> None:
    """With `was`, a text that has changed since isn't overwritten."""
    rows = writable(draft, [ref], [TEXT])
    carrier = LONG_TERM if LONG_TERM in rows else next(iter(rows))
    text = checked_text(text, "text", LONGEST_TEXT)

    def revise(key: Key, current: Values) -> Values:
        if was is not None and current["text"].split() != was.split():
            message = _("The text has changed since you opened it. It now reads: %(text)s")
            raise Conflict(message % {"text": shortened(current["text"], 500)}, field="text")
        return {"text": text}

    draft.edit(carrier, rows[carrier], ["text"], revise)
