"""When two spellings count as the same."""

import re
import unicodedata

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
# Unicode takes these for letters and signs of their own, which a German keyboard lacks.
_LOOKALIKES = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ", "\u00ad": ""}
    | dict.fromkeys("’‘ʼ", "'")
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_UMLAUT_E = re.compile("(?<=[aou])e")


def match_key(text: str) -> str:
    """The same for texts that differ only in case, Unicode normalisation or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def fold(text: str) -> str:
    """Like `match_key`, and also the same for Müller and Mueller, or Café and Cafe."""
    key = match_key(text.replace("´", "'"))
    if key.isascii():
        return key
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", key.translate(_UMLAUTS)))
    return bare.translate(_LOOKALIKES)


def without_umlauts(folded: str) -> str:
    """For what inflection does to a stem: "gaerten" becomes "garten"."""
    return _UMLAUT_E.sub("", folded)
