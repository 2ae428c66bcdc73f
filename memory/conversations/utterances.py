"""One role's part of a turn: its feeling, and what was wrong with its record."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from memory.stores.emotions import LONGEST_NAME, Feeling, worded

USER, CHARACTER = "user", "assistant"
ROLES = (USER, CHARACTER)
LIVE, LOG = "live", "log"
MOST_FLAWS = 20
STYLES = {
    "locker": _("casual"),
    "formell": _("formal"),
    "fachlich": _("technical"),
    "jugendlich": _("youthful"),
}
"""Novaberg's other styles read the same in English."""


class Reason(TextChoices):
    MALFORMED = "malformed", _("Malformed, skipped")
    NO_EMOTION = "no_emotion", _("No emotion recorded, skipped")
    NO_AROUSAL = "no_arousal", _("No arousal recorded, default taken")
    UNKNOWN_EMOTION = "unknown_emotion", _("Unknown emotion, without a sector")


class Flaw(NamedTuple):
    reason: Reason
    name: str = ""


class FlawCount(NamedTuple):
    flaw: Flaw
    number: int


class Record(NamedTuple):
    """Without a feeling the turn is skipped, though its time still holds a conversation open."""

    feeling: Feeling | None = None
    style: str = ""
    flaws: tuple[Flaw, ...] = ()

    @property
    def style_label(self) -> str:
        return str(STYLES.get(self.style, self.style))


MALFORMED = Record(flaws=(Flaw(Reason.MALFORMED),))


class Utterance(NamedTuple):
    key: int
    """The log row's id, or the place in the live list."""
    at: datetime | None
    record: Record
    text: str = ""
    opens: bool = False
    """Whether a pause came before it, which starts a new conversation."""


def record(fields: Any, style_field: str) -> Record:
    if not isinstance(fields, dict) or not isinstance(name := fields.get("emotion") or "", str):
        return MALFORMED
    if not name.strip():
        return Record(flaws=(Flaw(Reason.NO_EMOTION),))
    feeling, style = Feeling.of(name, fields.get("arousal")), fields.get(style_field)
    flaws = []
    if feeling.emotion.is_unknown:
        flaws.append(Flaw(Reason.UNKNOWN_EMOTION, feeling.emotion.name))
    if not feeling.measured and not worded(fields.get("arousal")):
        flaws.append(Flaw(Reason.NO_AROUSAL))
    return Record(feeling, style[:LONGEST_NAME] if isinstance(style, str) else "", tuple(flaws))


def flaws_of(turns: Iterable[Utterance]) -> Counter[Flaw]:
    return Counter(flaw for turn in turns for flaw in turn.record.flaws)


def commonest(flaws: Counter[Flaw]) -> list[FlawCount]:
    """Rare unknown names are counted together."""
    named = Counter({flaw: count for flaw, count in flaws.items() if flaw.name})
    shown = flaws - named + Counter(dict(named.most_common(MOST_FLAWS)))
    shown[Flaw(Reason.UNKNOWN_EMOTION)] = flaws.total() - shown.total()
    return [FlawCount(flaw, number) for flaw, number in shown.items() if number]
