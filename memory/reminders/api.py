from typing import Any

from django.urls import path
from django.utils.timezone import now
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.reminders.actions import FIELD, finish, parse, schedule
from memory.reminders.listing import Group, Reminder, grouped
from memory.reminders.upcoming import upcoming
from novaberg_admin.errors import Invalid
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, listed, written
from novaberg_admin.web.inputs import OldInput, OldPaging, valid
from timeline.dates.field import read_moment
from timeline.periods import local


class ReminderSerializer(serializers.Serializer[None]):
    ref = serializers.CharField()
    text = serializers.CharField()
    follow_up_at = serializers.DateTimeField()
    group = serializers.ChoiceField(Group.values)
    yearly = serializers.BooleanField()


class RescheduledSerializer(WrittenSerializer):
    ref = serializers.CharField()
    text = serializers.CharField()
    follow_up_at = serializers.DateTimeField(allow_null=True)


class UpcomingSerializer(serializers.Serializer[None]):
    ref = serializers.CharField()
    text = serializers.CharField()
    start = serializers.DateTimeField()
    precision = serializers.CharField()


class FollowUpInput(OldInput):
    follow_up_at = serializers.CharField(
        allow_null=True, max_length=100, help_text="A time that lies ahead, or null for done."
    )


class Reminders(PairAPI):
    @extend_schema(
        operation_id="reminders_list", parameters=[OldPaging], responses=list_of(ReminderSerializer)
    )
    def get(self, request: Request) -> Response:
        """What Novaberg will ask about: long past, overdue, today, this week, later."""
        paging = valid(OldPaging, request.query_params)
        after, limit = _position(paging.get("cursor")), paging["limit"]
        left = [
            (group, reminder)
            for group, members in grouped(self.access).items()
            for reminder in members
            if reminder.position(group) > after
        ]
        cursor = None
        if len(left) > limit:
            group, last = left[limit - 1]
            cursor = "_".join(map(str, last.position(group)))
        return listed(request, [_as_json(*pair) for pair in left[:limit]], cursor)


class OneReminder(PairAPI):
    @extend_schema(request=FollowUpInput, responses=RescheduledSerializer)
    def patch(self, request: Request, ref: str) -> Response:
        """Set the date. Null is done, which moves a yearly entry on to its next occurrence."""
        table, key = parse(ref)
        if (text := valid(FollowUpInput, request.data)[FIELD]) is None:
            done = finish(self.access, [ref])
        else:
            done = schedule(self.access, [ref], read_moment(text, now(), FIELD))
        at = table.model.objects.of(self.access).values_list(FIELD, flat=True).get(pk=key)
        text = table.captions(self.access, [key])[key].text
        return written(done, ref=f"{table.name}:{key}", text=text, follow_up_at=at and local(at))


class ComingUp(PairAPI):
    @extend_schema(responses=list_of(UpcomingSerializer))
    def get(self, request: Request) -> Response:
        """Appointments, notes that fall due, birthdays and anniversaries of the next 30 days."""
        results = [
            {"ref": e.ref, "text": e.text, "start": e.when.start, "precision": e.when.precision}
            for e in upcoming(self.access)
        ]
        return listed(request, results, None)


def _as_json(group: Group, reminder: Reminder) -> dict[str, Any]:
    return {
        "ref": reminder.ref,
        "text": reminder.text,
        "follow_up_at": local(reminder.follow_up_at),
        "group": group.value,
        "yearly": reminder.yearly,
    }


def _position(cursor: str | None) -> tuple[int, int, str, int]:
    try:
        rank, seconds, table, key = (cursor or "-1_0__0").split("_")
        return int(rank), int(seconds), table, int(key)
    except ValueError:
        raise Invalid(_("This cursor isn't one of ours."), field="cursor") from None


urlpatterns = [
    path("reminders/", Reminders.as_view(), name="api-reminders"),
    path("reminders/<str:ref>/", OneReminder.as_view(), name="api-reminder"),
    path("upcoming/", ComingUp.as_view(), name="api-upcoming"),
]
