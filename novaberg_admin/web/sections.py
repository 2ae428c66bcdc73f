"""The sidebar. Apps are named by dotted string alone."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class Section(NamedTuple):
    name: str
    """Also the name of its URL, and of its icon."""
    label: StrOrPromise
    counter: str = ""
    """A function from an `Access` to the number of open tasks."""


GROUPS: list[tuple[StrOrPromise, list[Section]]] = [
    (
        "",
        [
            Section("overview", _("Overview")),
            Section("butler", _("Butler"), "memory.butler.queue.loose_count"),
            Section("reminders", _("Reminders"), "memory.reminders.listing.due_count"),
        ],
    ),
    (
        _("Bundles"),
        [
            Section("memories", _("All memories")),
            Section("entities", _("Entities")),
            Section("time", _("Time")),
            Section("themes", _("Themes")),
        ],
    ),
    (
        _("World"),
        [
            Section("timeline", _("Timeline")),
            Section("facts", _("Facts"), "memory.world.facts.review.open_count"),
            Section("objects", _("Objects")),
            Section("emotions", _("Emotions")),
        ],
    ),
    (
        _("Upkeep"),
        [
            Section("health", _("Health"), "memory.health.report.total"),
            Section("changes", _("Journal")),
        ],
    ),
]
NOTICE = "memory.stores.hashes.notice"
