"""How texts are compared and checked."""

import re
import unicodedata

from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_ACCENTS = re.compile("[\u0300-\u036f]")
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def theme_key(text: str) -> str:
    """The same for texts that differ only in case, Unicode normalisation or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def fold(text: str) -> str:
    """Like `theme_key`, and also the same for Müller and Mueller, or Café and Cafe."""
    key = theme_key(text)
    if key.isascii():
        return key
    return _ACCENTS.sub("", unicodedata.normalize("NFD", key.translate(_UMLAUTS)))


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
