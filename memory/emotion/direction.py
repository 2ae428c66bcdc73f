"""Where the mood is heading: the newest turns, compared with those before them."""

from collections.abc import Sequence

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from memory.stores.emotions import Feeling, Sector

POSITIVE, LEVEL, NEGATIVE = 1, 0, -1
RISE = 0.1


class Direction(TextChoices):
    ESCALATION = "eskalation", _("Rising spirits")
    COOLING = "abkuehlung", _("Cooling")
    CRASH = "absturz", _("Crash")
    BLOSSOMING = "aufbluehen", _("Blossoming")
    PLATEAU = "plateau", _("No change")
    SLUMP = "einbruch", _("Slump")
    RECOVERY = "erholung", _("Recovery")
    STEADYING = "stabilisierung", _("Steadying")
    SPIRAL = "spirale", _("Spiral")

    @property
    def meaning(self) -> StrOrPromise:
        return _MEANINGS[self]


_MEANINGS = {
    Direction.ESCALATION: _("pleasant, and more strongly so"),
    Direction.COOLING: _("from pleasant to neutral"),
    Direction.CRASH: _("from pleasant to unpleasant"),
    Direction.BLOSSOMING: _("from neutral to pleasant"),
    Direction.PLATEAU: _("much as in the turns before"),
    Direction.SLUMP: _("from neutral to unpleasant"),
    Direction.RECOVERY: _("from unpleasant to pleasant"),
    Direction.STEADYING: _("from unpleasant to neutral"),
    Direction.SPIRAL: _("unpleasant, and more strongly so"),
}
TURNING_POINTS = (Direction.CRASH, Direction.SPIRAL, Direction.RECOVERY)

GROUPS = {
    **dict.fromkeys(Sector, NEGATIVE),
    **dict.fromkeys([Sector.JOY, Sector.CONFIDENCE, Sector.CURIOSITY], POSITIVE),
    **dict.fromkeys([Sector.SURPRISE, Sector.NONE], LEVEL),
}
_FROM_TO = {
    (POSITIVE, POSITIVE): Direction.ESCALATION,
    (POSITIVE, LEVEL): Direction.COOLING,
    (POSITIVE, NEGATIVE): Direction.CRASH,
    (LEVEL, POSITIVE): Direction.BLOSSOMING,
    (LEVEL, LEVEL): Direction.PLATEAU,
    (LEVEL, NEGATIVE): Direction.SLUMP,
    (NEGATIVE, POSITIVE): Direction.RECOVERY,
    (NEGATIVE, LEVEL): Direction.STEADYING,
    (NEGATIVE, NEGATIVE): Direction.SPIRAL,
}


def direction(window: Sequence[Feeling]) -> Direction:
    """After the last of these turns, neutral ones included."""
    if len(window) < 2:
        return Direction.PLATEAU
    split = -1 if len(window) <= 3 else -2
    older, newer = window[:split][-3:], window[split:]
    before, after = _majority(older), _majority(newer)
    if before == after and not _intensifies(older, newer, after):
        return Direction.PLATEAU
    return _FROM_TO[before, after]


def _majority(part: Sequence[Feeling]) -> int:
    """Of at most three turns, only the first two can outvote the last."""
    groups = [GROUPS[feeling.emotion.sector] for feeling in part]
    return groups[0] if len(groups) == 3 and groups[0] == groups[1] else groups[-1]


def _intensifies(older: Sequence[Feeling], newer: Sequence[Feeling], group: int) -> bool:
    before = [feeling.arousal for feeling in older if feeling.measured]
    after = [feeling.arousal for feeling in newer if feeling.measured]
    if before and after:
        return round(sum(after) / len(after) - sum(before) / len(before), 3) >= RISE
    known = {feeling.emotion.name for feeling in older}
    return any(GROUPS[f.emotion.sector] == group and f.emotion.name not in known for f in newer)
