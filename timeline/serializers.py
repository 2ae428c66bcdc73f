"""The timeline's API, as its schema describes it."""

from rest_framework import serializers

from novaberg_admin.web.api import WrittenSerializer
from novaberg_admin.web.inputs import OldInput, OldPaging
from timeline.dates.field import MAX_LENGTH
from timeline.inputs import Between, Filters, ImportInput
from timeline.periods import Precision
from timeline.revision import DETAILS_LENGTH, TITLE_LENGTH
from timeline.types import EDITABLE_TYPES

_TIME = "ISO 8601, or a date as people type it. Local, unless it has an offset."


class EntryQuery(Filters, Between, OldPaging):
    pass


class EntryInput(OldInput):
    type = serializers.CharField(required=False, help_text=", ".join(EDITABLE_TYPES))
    title = serializers.CharField(required=False, max_length=TITLE_LENGTH)
    details = serializers.CharField(
        required=False, allow_null=True, allow_blank=True, max_length=DETAILS_LENGTH
    )
    start = serializers.CharField(required=False, max_length=MAX_LENGTH, help_text=_TIME)
    end = serializers.CharField(required=False, allow_null=True, max_length=MAX_LENGTH)
    precision = serializers.ChoiceField(Precision.values, required=False)
    recurring = serializers.BooleanField(required=False)
    binding = serializers.BooleanField(required=False)
    remind = serializers.BooleanField(required=False)
    conflict_check = serializers.BooleanField(
        required=False, help_text="False on a `termin` makes an office day."
    )
    follow_up_at = serializers.CharField(required=False, allow_null=True, max_length=MAX_LENGTH)
    allow_conflict = serializers.BooleanField(default=False)
    version = serializers.CharField(
        required=False, help_text="As last read. If the entry has changed since, the answer is 409."
    )


class NewEntryInput(EntryInput):
    type = serializers.CharField(help_text=", ".join(EDITABLE_TYPES))
    title = serializers.CharField(max_length=TITLE_LENGTH)
    start = serializers.CharField(max_length=MAX_LENGTH, help_text=_TIME)
    version = None  # type: ignore[assignment]


class EntrySerializer(serializers.Serializer[None]):
    id = serializers.IntegerField()
    type = serializers.CharField()
    title = serializers.CharField()
    details = serializers.CharField(allow_null=True)
    start = serializers.DateTimeField()
    end = serializers.DateTimeField(allow_null=True)
    precision = serializers.ChoiceField(Precision.values)
    recurring = serializers.BooleanField()
    binding = serializers.BooleanField()
    remind = serializers.BooleanField()
    conflict_check = serializers.BooleanField()
    follow_up_at = serializers.DateTimeField(allow_null=True)
    active = serializers.BooleanField()
    memories = serializers.IntegerField()
    version = serializers.CharField()


class SameDaySerializer(serializers.Serializer[None]):
    id = serializers.IntegerField()
    title = serializers.CharField()


class SavedSerializer(EntrySerializer, WrittenSerializer):
    duplicates = SameDaySerializer(many=True, help_text="What Novaberg would take for the same.")


class RetiredEntrySerializer(WrittenSerializer):
    memories = serializers.IntegerField(help_text="How many hang on the entry.")


class UploadInput(ImportInput):
    file = serializers.FileField()
    progress = None  # type: ignore[assignment]


class TallySerializer(serializers.Serializer[None]):
    created = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    retired = serializers.IntegerField(help_text="Cancelled since an earlier import.")
    conflicts = serializers.IntegerField(help_text="Created or updated entries that overlap one.")


class SkippedEventSerializer(serializers.Serializer[None]):
    title = serializers.CharField()
    reason = serializers.CharField()


class CalendarEventSerializer(TallySerializer):
    key = serializers.CharField()
    title = serializers.CharField()
    type = serializers.CharField()


class ImportedSerializer(TallySerializer, WrittenSerializer):
    skipped = SkippedEventSerializer(many=True)
    events = CalendarEventSerializer(many=True)
