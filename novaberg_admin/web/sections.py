"""The sidebar. Each app registers its own sections when it starts."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import IntegerChoices
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from novaberg_admin.access.grants import Access
from novaberg_admin.cache import Counted


class Group(IntegerChoices):
    """By what a curator has come to do."""

    START = 0, ""
    TIDY = 1, _("Work through")
    FIND = 2, _("Look up")
    UNDERSTAND = 3, _("Understand")
    UPKEEP = 4, _("Upkeep")


@dataclass(frozen=True)
class Section:
    name: str
    """Also the name of its URL, and of its icon."""
    label: StrOrPromise
    group: Group
    place: int
    """Within its group."""
    counter: Callable[[Access], int | Counted[int]] | None = None
    """The number of open tasks, which equals the heading of the section's page."""

    @property
    def is_counted(self) -> bool:
        """For templates, which would call `counter`."""
        return self.counter is not None


sections: dict[str, Section] = {}
notices: list[Callable[[], str]] = []
"""Each says what is wrong with the installation, or nothing. Every page shows that."""


def register(section: Section) -> None:
    sections[section.name] = section


def grouped() -> list[tuple[Group, list[Section]]]:
    ordered = sorted(sections.values(), key=lambda section: section.place)
    return [(group, [each for each in ordered if each.group == group]) for group in Group]
