"""A magnet that the butler offers, and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import ClassVar

from memory.binding.serializers import period_value
from novaberg_admin.carriers import Axis
from novaberg_admin.language.folding import match_key
from timeline.periods import Period

Span = tuple[int, int]
Mark = tuple[int, int, Axis]


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    axis: ClassVar[Axis]

    label: str
    reason: str
    sure: bool = False
    spans: tuple[Span, ...] = ()
    """The words that caused it, as offsets into the memory's text."""

    @property
    def field(self) -> tuple[str, str]:
        """How a form asks for it: a name and a value of `MagnetsInput`."""
        raise NotImplementedError

    @property
    def subject(self) -> str:
        """What a rejection refers to."""
        return match_key(self.field[1])

    @property
    def key(self) -> str:
        return blake2b(f"{self.axis}:{self.subject}".encode(), digest_size=6).hexdigest()


@dataclass(frozen=True, kw_only=True)
class EntitySuggestion(Suggestion):
    axis = Axis.ENTITY

    id: int | None
    """None for an entity that is still to be created."""

    @property
    def field(self) -> tuple[str, str]:
        return ("new_entities", self.label) if self.id is None else ("add_entities", str(self.id))


@dataclass(frozen=True, kw_only=True)
class TimeSuggestion(Suggestion):
    axis = Axis.TIME

    period: Period
    entry_id: int | None = None
    is_anchor: bool = True

    @property
    def field(self) -> tuple[str, str]:
        return "timeline", str(self.entry_id or period_value(self.period))

    @property
    def subject(self) -> str:
        """A rejected date stays rejected once another memory has given it an anchor."""
        return period_value(self.period) if self.is_anchor else str(self.entry_id)


@dataclass(frozen=True, kw_only=True)
class ThemeSuggestion(Suggestion):
    axis = Axis.THEME

    @property
    def field(self) -> tuple[str, str]:
        return "add_themes", self.label


def marks(suggestions: Iterable[Suggestion]) -> list[Mark]:
    return [(start, end, one.axis) for one in suggestions for start, end in one.spans]
