"""The timeline as the API gives it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    IntegerField,
    ListField,
    Serializer,
)

from novaberg_admin.access.grants import Access
from novaberg_admin.web.api import WrittenSerializer
from timeline import office
from timeline.anchors import memory_counts
from timeline.models import Entry
from timeline.periods import Period, Precision, local
from timeline.revision import version
from timeline.types import Flags


class Listed(NamedTuple):
    entry: Entry
    period: Period
    flags: Flags
    memories: int

    @classmethod
    def all(cls, access: Access, entries: Sequence[Entry]) -> list["Listed"]:
        office_days = office.remembered(access)
        counts = memory_counts(access, [entry.pk for entry in entries])
        return [cls(e, e.period, office.flags_of(e, office_days), counts[e.pk]) for e in entries]

    @property
    def follow_up_at(self) -> datetime | None:
        return self.entry.follow_up_at and local(self.entry.follow_up_at)

    @property
    def version(self) -> str:
        return version(self.entry)


class EntrySerializer(Serializer[Any]):
    id = IntegerField(source="entry.pk")
    type = CharField(source="entry.type")
    title = CharField(source="entry.title")
    details = CharField(source="entry.details", allow_null=True)
    start = DateTimeField(source="period.start")
    end = DateTimeField(source="period.end", allow_null=True)
    precision = ChoiceField(Precision.values, source="period.precision")
    recurring = BooleanField(source="entry.yearly")
    binding = BooleanField(source="flags.binding")
    remind = BooleanField(source="flags.remind")
    conflict_check = BooleanField(source="flags.conflict_check")
    follow_up_at = DateTimeField(allow_null=True)
    active = BooleanField(source="entry.active")
    memories = IntegerField()
    version = CharField()


class SameDaySerializer(Serializer[Any]):
    id = IntegerField(source="entry.pk")
    title = CharField(source="entry.title")


class SavedSerializer(EntrySerializer, WrittenSerializer):
    duplicates = SameDaySerializer(many=True, help_text="What Novaberg would take for the same.")


class RetiredEntrySerializer(WrittenSerializer):
    memories = IntegerField(help_text="How many hang on the entry.")


class TallySerializer(Serializer[Any]):
    created = IntegerField(source="tally.created")
    updated = IntegerField(source="tally.updated")
    unchanged = IntegerField(source="tally.unchanged")
    retired = IntegerField(source="tally.retired", help_text="Cancelled since an earlier import.")
    conflicts = IntegerField(
        source="tally.conflicts", help_text="Created or updated entries that overlap one."
    )


class SkippedEventSerializer(Serializer[Any]):
    title = CharField()
    reason = CharField()


class CancelledEventSerializer(Serializer[Any]):
    title = CharField()
    when = CharField()


class OverwriteSerializer(Serializer[Any]):
    when = CharField(help_text="The entry's present time.")
    what = CharField()
    before = CharField()
    after = CharField()


class CalendarEventSerializer(TallySerializer):
    key = CharField()
    title = CharField()
    type = CharField()
    unchosen_type = CharField(help_text="Its type, if `types` doesn't name it.")
    when = CharField()
    overwrites = OverwriteSerializer(many=True, help_text="The first few.")


class PlanSerializer(TallySerializer):
    skipped = SkippedEventSerializer(many=True)
    cancelled = CancelledEventSerializer(many=True, source="reading.cancelled")
    unknown_zones = ListField(child=CharField(), source="reading.unknown_zones")
    events = CalendarEventSerializer(many=True, source="outcomes")


class ImportedSerializer(PlanSerializer, WrittenSerializer):
    pass
