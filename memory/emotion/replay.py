"""Novaberg stores only the turns. A replay computes again what it felt after each."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from memory.conversations.excerpts import Excerpt
from memory.conversations.utterances import USER, Utterance
from memory.emotion.decay import Weighed, contribution, decay, weigh
from memory.emotion.direction import Direction, direction
from memory.stores.emotion_constants import Constants
from memory.stores.emotions import NEUTRAL, Feeling


class Spoken(NamedTuple):
    number: int
    """From 1 in the turns shown, and 0 or less in those that lead up to them."""
    turn: Utterance
    feeling: Feeling


class Echo(NamedTuple):
    """What an earlier turn still contributes."""

    spoken: Spoken
    position: int
    decay: float
    contribution: float


@dataclass(frozen=True)
class Step:
    """The state after one turn. It holds the windows, each oldest first."""

    role: str
    constants: Constants
    felt: tuple[Spoken, ...] = ()
    recent: tuple[Spoken, ...] = ()

    def after(self, spoken: Spoken) -> "Step":
        constants = self.constants
        felt = self.felt if spoken.feeling.emotion is NEUTRAL else (*self.felt, spoken)
        recent = (*self.recent, spoken)[
            -max(constants.direction_turns + 1, constants.style_turns) :
        ]
        return Step(self.role, constants, felt[-constants.weight_turns :], recent)

    @property
    def spoken(self) -> Spoken:
        return self.recent[-1]

    @cached_property
    def weights(self) -> list[Weighed]:
        return weigh([spoken.feeling for spoken in self.felt], self.constants)

    @cached_property
    def direction(self) -> Direction:
        return direction([spoken.feeling for spoken in self.direction_window])

    @property
    def direction_window(self) -> tuple[Spoken, ...]:
        """Novaberg works out the character's direction before she answers."""
        known = self.recent if self.role == USER else self.recent[:-1]
        return known[-self.constants.direction_turns :]

    @property
    def style_window(self) -> tuple[Spoken, ...]:
        return self.recent[-self.constants.style_turns :]

    @property
    def echoes(self) -> list[Echo]:
        """Newest first."""
        return [
            Echo(
                spoken,
                position,
                decay(position, spoken.feeling.arousal, self.constants),
                contribution(position, spoken.feeling.arousal, self.constants),
            )
            for position, spoken in enumerate(reversed(self.felt))
        ]


def replay(excerpt: Excerpt, constants: Constants) -> list[Step]:
    """One step for each of its turns that has a feeling. The earlier ones only lead up to them."""
    step, steps = Step(excerpt.role, constants), list[Step]()
    before = [(turn, turn.record.feeling) for turn in excerpt.earlier if turn.record.feeling]
    for number, (turn, felt) in enumerate(before, start=1 - len(before)):
        step = step.after(Spoken(number, turn, felt))
    for turn in excerpt.turns:
        if turn.opens:
            step = Step(excerpt.role, constants)
        if feeling := turn.record.feeling:
            step = step.after(Spoken(len(steps) + 1, turn, feeling))
            steps.append(step)
    return steps
