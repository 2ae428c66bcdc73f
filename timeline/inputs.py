"""What pages and the API may ask of the timeline."""

from dataclasses import field
from datetime import date
from typing import Annotated

from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_lazy
from rest_framework.serializers import BooleanField, CharField, ChoiceField, FileField, JSONField

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.web.inputs import UNSET, Input, Unset
from novaberg_admin.web.paging import Paging
from timeline.dates.field import MAX_LENGTH
from timeline.dates.inputs import Day
from timeline.models import Entry
from timeline.periods import Precision, instant
from timeline.revision import DETAILS_LENGTH, TITLE_LENGTH
from timeline.schedule import selected
from timeline.types import EDITABLE_TYPES, TYPES, Flags

FILTERS = ("type", "flag", "anchors", "state")
_TYPE = CharField(help_text=", ".join(EDITABLE_TYPES))
_TITLE = CharField(max_length=TITLE_LENGTH)
_START = CharField(
    max_length=MAX_LENGTH,
    help_text="ISO 8601, or a date as people type it. Local, unless it has an offset.",
    error_messages=dict.fromkeys(["required", "blank", "null"], gettext_lazy("Enter a date.")),
)
_OPTIONAL_TIME = CharField(allow_null=True, max_length=MAX_LENGTH)


class Filters(Input):
    type: Annotated[str | None, ChoiceField(list(TYPES))] = None
    flag: Annotated[str | None, ChoiceField(Flags._fields)] = None
    anchors: Annotated[bool, BooleanField(help_text="Whether to include anchors.")] = False
    state: Annotated[str, ChoiceField(["active", "retired"])] = "active"

    def rows(self, access: Access, office_days: set[int]) -> QuerySet[Entry]:
        filters = {name: getattr(self, name) for name in FILTERS}
        return selected(access, office_days, **filters)


class Between(Input):
    first: Annotated[date | None, Day(), "from"] = None
    last: Annotated[date | None, Day(last=True), "to"] = None

    def __post_init__(self) -> None:
        if self.first and self.last and self.last < self.first:
            raise Invalid(gettext("The end is before the start."), field="to")


class EntryQuery(Filters, Between, Paging):
    pass


class EntryFields(Input):
    type: Annotated[str | None, _TYPE] = None
    title: Annotated[str | None, _TITLE] = None
    details: Annotated[
        str | Unset | None, CharField(allow_null=True, allow_blank=True, max_length=DETAILS_LENGTH)
    ] = UNSET
    start: Annotated[str | None, _START] = None
    end: Annotated[str | Unset | None, _OPTIONAL_TIME] = UNSET
    precision: Annotated[str | None, ChoiceField(Precision.values)] = None
    recurring: Annotated[bool | None, BooleanField()] = None
    binding: Annotated[bool | None, BooleanField()] = None
    remind: Annotated[bool | None, BooleanField()] = None
    conflict_check: Annotated[
        bool | None, BooleanField(help_text="False on a `termin` makes an office day.")
    ] = None
    follow_up_at: Annotated[str | Unset | None, _OPTIONAL_TIME] = UNSET
    allow_conflict: Annotated[bool, BooleanField()] = False


class EntryInput(EntryFields):
    version: Annotated[
        str | None, CharField(help_text="As last read. If the entry has changed since, it is 409.")
    ] = None


class NewEntryInput(EntryFields):
    type: Annotated[str, _TYPE] = field()
    title: Annotated[str, _TITLE] = field()
    start: Annotated[str, _START] = field()


class ImportInput(Between):
    type: Annotated[str | None, ChoiceField(list(EDITABLE_TYPES))] = None
    types: Annotated[
        dict[str, str] | None,
        JSONField(help_text="A JSON object: the type by an event's key, from a dry run."),
    ] = None
    assume_zone: Annotated[
        bool, BooleanField(help_text="Whether times in an unknown zone are the installation's.")
    ] = False
    dry_run: Annotated[bool, BooleanField()] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, day in ("from", self.first), ("to", self.last):
            if day:
                instant(day, name)
        chosen = self.types or {}
        if not isinstance(chosen, dict) or any(
            str(name) not in EDITABLE_TYPES for name in chosen.values()
        ):
            message = gettext("The type must be one of: %s.") % ", ".join(EDITABLE_TYPES)
            raise Invalid(message, field="types")


class UploadInput(ImportInput):
    """For the schema. `limits.uploaded` reads the file."""

    file: Annotated[bytes, FileField()]
