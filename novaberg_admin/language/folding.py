"""When two spellings count as the same."""

import re
import unicodedata

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_ACCENTS = re.compile("[\u0300-\u036f]")


def match_key(text: str) -> str:
    """The same for texts that differ only in case, Unicode normalisation or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def fold(text: str) -> str:
    """Like `match_key`, and also the same for Müller and Mueller, or Café and Cafe."""
    key = match_key(text)
    if key.isascii():
        return key
    return _ACCENTS.sub("", unicodedata.normalize("NFD", key.translate(_UMLAUTS)))
