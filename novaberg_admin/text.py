"""Checking a text before it is stored, and shortening one that is shown."""

import re
import unicodedata

from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_REST_OF_A_WORD = re.compile(r"(?<=\w)\w{1,30}\b")


def checked_text(text: str, field: str, limit: int) -> str:
    """The text as it should be stored, or a refusal."""
    if len(text) > limit:
        raise Invalid(
            _("This is longer than %(limit)d characters.") % {"limit": limit}, field=field
        )
    if UNSTORABLE.search(text):
        raise Invalid(_("This holds a NUL byte or half a character."), field=field)
    if not text.strip():
        raise Invalid(_("This must not be empty."), field=field)
    return unicodedata.normalize("NFC", text.strip().replace("\r\n", "\n"))


def checked_name(text: str, field: str, limit: int) -> str:
    """Like `checked_text`, on one line."""
    return " ".join(checked_text(text, field, limit).split())


def shortened(text: str, length: int) -> str:
    """The first `length` characters, and the rest of the word that they end in."""
    rest = _REST_OF_A_WORD.match(text, length)
    end = rest.end() if rest else length
    return text if len(text) <= end else text[:end].rstrip().rstrip(",;:") + "…"
