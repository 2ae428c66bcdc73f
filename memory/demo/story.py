"""Reads a story from `stories/`, and turns its templates into sentences.

The notation of a template:

    [I have|The user has]   as said | as remembered; only with it is a reply remembered
    {red|green}             one of them
    {dish}                  a value from `words`, `things` or `phrases`, the same throughout a turn
    {past}                  a phrase from `times`, which also dates the memory
    {@move}                 the date of that event, which also anchors the memory
"""

import re
import tomllib
from collections import ChainMap
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from importlib.resources import files
from random import Random
from typing import Any

import numpy as np

SLOT = re.compile(r"\{([^{}]*)\}")
VOICES = re.compile(r"\[([^|\]]*)\|([^\]]*)\]")
SHIELDED_VOICES = re.compile(r"\[([^¦\]]*)¦([^\]]*)\]")


def read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "stories" / f"{name}.toml").read_text("utf-8"))


def _shielded(template: str) -> str:
    """The bar between two voices must not be taken for one between choices."""
    return VOICES.sub(r"[\1¦\2]", template)


class Story:
    """One pair's story together with its world, dated from `today`."""

    def __init__(self, name: str, today: date) -> None:
        own = read(name)
        self.parts = ChainMap(own, *map(read, own["includes"]))
        self.today = today
        self.slots: dict[str, list[str]] = self["words"] | self["things"]
        for slot, phrases in self.parts.get("phrases", {}).items():
            self.slots[slot] = list(map(_shielded, phrases))

    def __getitem__(self, part: str) -> Any:
        return self.parts.get(part, [])

    @cached_property
    def cast(self) -> set[str]:
        """The names of all that can be an entity."""
        things = {name for names in self["things"].values() for name in names}
        return things | {name for name, _kind, _summary in self["cast"]}

    @cached_property
    def _names(self) -> re.Pattern[str]:
        # "Essen" is in the cast as a city, and in the sentences as a meal.
        names = sorted(self.cast - {"Essen"}, key=lambda name: (-len(name), name))
        return re.compile(rf"\b({'|'.join(map(re.escape, names))})s?\b")

    def names_in(self, text: str) -> list[str]:
        return list(dict.fromkeys(self._names.findall(text)))

    def day_of(self, event: str) -> date:
        entry = self["events"][event]
        if entry.get("workday"):
            workday = np.busday_offset(self.today, entry["day"], roll="backward")
            return date.fromisoformat(str(workday))
        return self.today + timedelta(entry["day"])

    def chapters_on(self, day: date) -> list[dict[str, Any]]:
        return [chapter for chapter in self["chapters"] if self.holds(chapter, day)]

    def holds(self, chapter: dict[str, Any], day: date) -> bool:
        first, last = chapter.get("days", (-9999, 0))
        in_season = day.month in chapter.get("months", [day.month])
        return bool(in_season and first <= (day - self.today).days <= last)


@dataclass
class Sentence:
    said: str
    remembered: str
    period: tuple[date, str] | None = None
    event: str | None = None


@dataclass
class Teller:
    """Fills the templates of one turn, which share their slots."""

    story: Story
    random: Random
    day: date
    drawn: dict[str, str] = field(default_factory=dict)

    def tell(self, template: str) -> Sentence:
        sentence = Sentence("", "")
        text, filled = _shielded(template), 1
        while filled:
            text, filled = SLOT.subn(lambda slot: self._fill(slot[1], sentence), text)
        text = re.sub(r" +(?=[ ,.])", "", text)
        sentence.said = SHIELDED_VOICES.sub(r"\1", text)
        sentence.remembered = SHIELDED_VOICES.sub(r"\2", text)
        return sentence

    def _fill(self, slot: str, sentence: Sentence) -> str:
        if "|" in slot:
            return self.random.choice(slot.split("|"))
        if slot.startswith("@"):
            sentence.event = slot[1:]
            return self._phrase(self.story["on_date"], self.story.day_of(sentence.event))
        if slot in self.story["times"]:
            phrase, first, last, precision = self.random.choice(self.story["times"][slot])
            day = self.day + timedelta(self.random.randint(first, last))
            if precision:
                sentence.period = (day, precision)
            return self._phrase(phrase, day)
        if slot not in self.drawn:
            self.drawn[slot] = self.random.choice(self.story.slots[slot])
        return self.drawn[slot]

    def _phrase(self, phrase: str, day: date) -> str:
        weekday, month = self.story["weekdays"][day.weekday()], self.story["months"][day.month - 1]
        return phrase.format(day=day.day, weekday=weekday, month=month, year=day.year)
