from typing import Annotated

from django.urls import path
from django.utils.timezone import now
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import CharField

from memory.reminders.actions import FIELD, finish, parse, schedule
from memory.reminders.listing import reminders
from memory.reminders.serializers import (
    ReminderSerializer,
    RescheduledSerializer,
    UpcomingSerializer,
)
from memory.reminders.upcoming import upcoming
from novaberg_admin.web.api import PairAPI, list_of, paged, written
from novaberg_admin.web.inputs import Input
from novaberg_admin.web.paging import Page, Paging, page_of_list
from timeline.dates.field import MAX_LENGTH, read_moment
from timeline.periods import local


class FollowUpInput(Input):
    follow_up_at: Annotated[
        str | None,
        CharField(allow_null=True, max_length=MAX_LENGTH, help_text="A time ahead. Null is done."),
    ]


class Reminders(PairAPI):
    @extend_schema(
        operation_id="reminders_list",
        parameters=[Paging.schema()],
        responses=list_of(ReminderSerializer),
    )
    def get(self, request: Request) -> Response:
        """What Novaberg will ask about: long past, overdue, today, this week, later."""
        paging = Paging.read(request.query_params)
        page = page_of_list(reminders(self.access), paging, lambda reminder: reminder.place)
        return paged(request, page, ReminderSerializer)


class OneReminder(PairAPI):
    @extend_schema(request=FollowUpInput.schema(), responses=RescheduledSerializer)
    def patch(self, request: Request, ref: str) -> Response:
        """Set the date. Null is done, which moves a yearly entry on to its next occurrence."""
        table, key = parse(ref)
        if (text := FollowUpInput.read(request.data).follow_up_at) is None:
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
        return paged(request, Page(upcoming(self.access)), UpcomingSerializer)


urlpatterns = [
    path("reminders/", Reminders.as_view(), name="api-reminders"),
    path("reminders/<str:ref>/", OneReminder.as_view(), name="api-reminder"),
    path("upcoming/", ComingUp.as_view(), name="api-upcoming"),
]
