from typing import Any

from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    Serializer,
)

from memory.reminders.listing import Group
from novaberg_admin.web.api import WrittenSerializer


class ReminderSerializer(Serializer[Any]):
    ref = CharField()
    text = CharField()
    follow_up_at = DateTimeField()
    group = ChoiceField(Group.values)
    yearly = BooleanField()


class RescheduledSerializer(WrittenSerializer):
    ref = CharField()
    text = CharField()
    follow_up_at = DateTimeField(allow_null=True)


class UpcomingSerializer(Serializer[Any]):
    ref = CharField()
    text = CharField()
    start = DateTimeField(source="when.start")
    precision = CharField(source="when.precision")
