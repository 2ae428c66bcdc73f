"""Novaberg's 16 emotions in their eight sectors, and what one turn felt."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from django.db.models import IntegerChoices
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from memory.stores.constants import as_number
from novaberg_admin.language.folding import fold

LONGEST_NAME = 60
AROUSAL_WORDS = {"low": 0.2, "mid": 0.5, "high": 0.8}


class Sector(IntegerChoices):
    JOY = 1, _("Joy")
    CONFIDENCE = 2, _("Confidence")
    FEAR = 3, _("Fear")
    SURPRISE = 4, _("Surprise")
    SADNESS = 5, _("Sadness")
    DISAPPOINTMENT = 6, _("Disappointment")
    ANGER = 7, _("Anger")
    CURIOSITY = 8, _("Curiosity")
    NONE = 0, _("No sector")


CIRCLE = [sector for sector in Sector if sector]


@dataclass(frozen=True, slots=True)
class Emotion:
    name: str
    label: StrOrPromise
    sector: Sector = Sector.NONE
    default_arousal: float = 0.5
    fade: float = 0.05

    @property
    def is_unknown(self) -> bool:
        return not self.sector and self is not NEUTRAL


NEUTRAL = Emotion("neutral", _("Neutral"))
EMOTIONS = [
    Emotion("begeisterung", _("Enthusiasm"), Sector.JOY, 0.7, 0.15),
    Emotion("freude", _("Joy"), Sector.JOY, 0.5, 0.1),
    Emotion("dankbarkeit", _("Gratitude"), Sector.CONFIDENCE, 0.5, 0.08),
    Emotion("zufriedenheit", _("Contentment"), Sector.CONFIDENCE, 0.3, 0.05),
    Emotion("stress", _("Stress"), Sector.FEAR, 0.6, 0.04),
    Emotion("unsicherheit", _("Uncertainty"), Sector.FEAR, 0.4, 0.05),
    Emotion("ueberrascht", _("Surprise"), Sector.SURPRISE, 0.7, 0.2),
    Emotion("verwundert", _("Wonder"), Sector.SURPRISE, 0.4, 0.15),
    Emotion("verzweiflung", _("Despair"), Sector.SADNESS, 0.8, 0.02),
    Emotion("traurigkeit", _("Sadness"), Sector.SADNESS, 0.4, 0.03),
    Emotion("frustration", _("Frustration"), Sector.DISAPPOINTMENT, 0.6, 0.04),
    Emotion("enttaeuschung", _("Disappointment"), Sector.DISAPPOINTMENT, 0.5, 0.05),
    Emotion("wut", _("Rage"), Sector.ANGER, 0.8, 0.08),
    Emotion("aerger", _("Annoyance"), Sector.ANGER, 0.5, 0.06),
    Emotion("hoffnung", _("Hope"), Sector.CURIOSITY, 0.5, 0.08),
    Emotion("neugierig", _("Curiosity"), Sector.CURIOSITY, 0.4, 0.12),
]
_SYNONYMS = {
    "begeisterung": "ekstase euphorie",
    "freude": "genugtuung glueck heiterkeit selbstsicherheit selbstvertrauen stolz triumph",
    "zufriedenheit": "erleichterung geborgenheit gelassenheit vertrauen",
    "stress": "angst anspannung furcht panik",
    "unsicherheit": "beklemmung nervositaet sorge",
    "ueberrascht": "baff fassungslos schock ueberraschung",
    "verwundert": "perplex verbluefft",
    "verzweiflung": "kummer",
    "traurigkeit": (
        "einsamkeit leere melancholie mitgefuehl nachdenklich niedergeschlagenheit resignation"
    ),
    "frustration": "abscheu ekel frust verachtung verbitterung",
    "enttaeuschung": (
        "ablehnung desillusionierung desinteresse ernuechterung gleichgueltigkeit langeweile"
    ),
    "wut": "aggression empoerung hass zorn",
    "aerger": "genervt gereizt groll",
    "hoffnung": "erwartung vorfreude",
    "neugierig": "gespannt interesse neugier neugierde",
}
_BY_NAME = {
    name: emotion
    for emotion in [NEUTRAL, *EMOTIONS]
    for name in [emotion.name, *_SYNONYMS.get(emotion.name, "").split()]
}


def named(name: str) -> Emotion:
    """An unknown name stays as it is, without a sector."""
    name = name.strip()[:LONGEST_NAME]
    return _BY_NAME.get(fold(name or NEUTRAL.name)) or Emotion(name, name)


def emotion_label(name: str) -> str:
    """For a stored name. A synonym stays as it is, since filters tell it from its emotion."""
    emotion = named(name)
    return str(emotion.label) if emotion.name == name else name


class Feeling(NamedTuple):
    emotion: Emotion
    arousal: float
    measured: bool
    """Whether the arousal was recorded as a number. Only those count for the direction."""

    @classmethod
    def of(cls, name: str, arousal: object) -> Self:
        emotion, number = named(name), as_number(arousal)
        if number is not None:
            return cls(emotion, min(max(number, 0.0), 1.0), measured=True)
        return cls(emotion, worded(arousal) or emotion.default_arousal, measured=False)


def worded(arousal: object) -> float | None:
    return AROUSAL_WORDS.get(str(arousal).strip().lower())
