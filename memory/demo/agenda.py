"""Deals a story's memorable turns to its days, each once."""

from collections import defaultdict
from datetime import date, timedelta
from typing import NamedTuple

from memory.demo.mind import SHORT_TERM_DAYS, Mind

RECENT_SHARE = 0.25
"""Short-term memory would be nearly empty if the turns were spread evenly."""


class Line(NamedTuple):
    emotion: str
    themes: str
    prompt: str
    """Empty where she speaks on her own impulse."""
    reply: str
    frequency: int = 0
    """How often she has learned it. By default, chance decides."""
    thorough: bool = False


def deal(mind: Mind) -> dict[date, list[Line]]:
    story, random = mind.story, mind.random
    days = [story.today - timedelta(age) for age in range(1, mind.plan.days)]

    def one_of(possible: list[date]) -> date:
        recent = [day for day in possible if (story.today - day).days < SHORT_TERM_DAYS]
        return random.choice(recent if recent and random.random() < RECENT_SHARE else possible)

    agenda = defaultdict(list)
    for themes, thought in story["musings"]:
        agenda[one_of(days)].append(Line("neugierig", themes, "", thought))
    for day, *line in story["moments"]:
        agenda[story.today + timedelta(day)].append(Line(*line)._replace(thorough=True))
    for chapter in story["chapters"]:
        if possible := [day for day in days if story.holds(chapter, day)]:
            for emotion, themes, prompt, _small_talk, answer in chapter["beats"]:
                agenda[one_of(possible)].append(Line(emotion, themes, prompt, answer))
    return agenda
