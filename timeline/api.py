from datetime import timedelta
from functools import partial
from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from django.utils.timezone import now
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from novaberg_admin.access.grants import Access
from novaberg_admin.journal.outcome import Done
from novaberg_admin.times import plain
from novaberg_admin.web.api import PairAPI, list_of, paged, written
from novaberg_admin.web.inputs import UNSET, without_blanks
from novaberg_admin.web.paging import page_of_rows
from timeline import actions, inputs, office, schedule, serializers
from timeline.calendars import jobs
from timeline.calendars.limits import uploaded
from timeline.conflicts import duplicates
from timeline.dates.field import read_change, read_date, read_moment, read_period
from timeline.models import Entry
from timeline.periods import Period, Precision
from timeline.revision import Wish
from timeline.serializers import EntrySerializer, Listed
from timeline.typed import period_of
from timeline.types import Flags, is_yearly

IMPORT_SECONDS = 600


class Entries(PairAPI):
    @extend_schema(
        operation_id="timeline_list",
        parameters=[inputs.EntryQuery.schema()],
        responses=list_of(EntrySerializer),
    )
    def get(self, request: Request) -> Response:
        """By start. `from` and `to` keep the entries that touch those days."""
        asked = inputs.EntryQuery.read(without_blanks(request.query_params))
        rows = asked.rows(self.access, office.remembered(self.access))
        if asked.first or asked.last:
            rows = schedule.touching(rows, asked.first, asked.last)
        page = page_of_rows(rows, asked, "start", "pk")
        return paged(request, page.showing(Listed.all(self.access, page.items)), EntrySerializer)

    @extend_schema(
        request=inputs.NewEntryInput.schema(), responses={201: serializers.SavedSerializer}
    )
    def post(self, request: Request) -> Response:
        """An overlap is 409 with `conflicts`, unless `allow_conflict` is true."""
        asked = inputs.NewEntryInput.read(request.data)
        done = actions.create(self.access, _wish(asked, None), asked.allow_conflict)
        return _saved(self.access, done, 201)


class OneEntry(PairAPI):
    @extend_schema(responses=EntrySerializer)
    def get(self, request: Request, id: int) -> Response:
        [listed] = Listed.all(self.access, [actions.find(self.access, id)])
        return Response(EntrySerializer(listed).data)

    @extend_schema(request=inputs.EntryInput.schema(), responses=serializers.SavedSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """A new `start` without an `end` moves the entry, and a pending follow-up with it."""
        actions.find(self.access, id)
        asked = inputs.EntryInput.read(request.data)
        wish = partial(_wish, asked)
        done = actions.change(self.access, id, wish, asked.version, asked.allow_conflict)
        return _saved(self.access, done, 200)

    @extend_schema(responses={200: serializers.RetiredEntrySerializer})
    def delete(self, request: Request, id: int) -> Response:
        """Retires the entry. Its memories stay bound to it."""
        done = actions.retire(self.access, id)
        return written(done, memories=done.value)


class Import(PairAPI):
    parser_classes = [MultiPartParser]

    @extend_schema(request=inputs.UploadInput.schema(), responses=serializers.ImportedSerializer)
    def post(self, request: Request) -> Response:
        """`from` and `to` bound repeating events. Overlaps are counted, not refused."""
        file, asked = uploaded(request), inputs.ImportInput.read(without_blanks(request.POST))
        return Response(jobs.start(self.access, file, asked).wait(IMPORT_SECONDS)["answer"])


class Export(PairAPI):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Calendar programs accept `text/calendar` alone, and errors stay JSON."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "text/calendar"): OpenApiTypes.STR})
    def get(self, request: Request) -> StreamingHttpResponse:
        """The active entries, without anchors."""
        from timeline.calendars.writing import download

        return download(self.access)


def _wish(asked: inputs.EntryFields, old: Entry | None) -> Wish:
    flags = {name: getattr(asked, name) for name in Flags._fields}
    wish = Wish(flags={name: value for name, value in flags.items() if value is not None})
    name = wish["type"] = asked.type or (old.type if old else "")
    if asked.title is not None:
        wish["title"] = asked.title
    if asked.details is not UNSET:
        wish["details"] = asked.details
    if asked.recurring is not None:
        wish["recurring"] = asked.recurring
    if asked.follow_up_at is not UNSET:
        due = read_moment(asked.follow_up_at, now(), "follow_up_at") if asked.follow_up_at else None
        # A client that sends back the whole entry hasn't chosen the date that it merely repeats.
        if not old or plain(due) != plain(old.follow_up_at):
            wish["follow_up_at"] = due
    if asked.start or asked.precision or asked.end is not UNSET:
        yearly = is_yearly(name, wish.get("recurring", bool(old and old.recurring)))
        wish["period"] = _period(asked, old.period if old else None, yearly)
    return wish


def _period(asked: inputs.EntryFields, before: Period | None, yearly: bool) -> Period:
    """Without a precision, it stays as it was if the dates fit it, and else follows the text."""
    if before and not asked.start:
        start = before
    elif before and asked.start and not read_date(asked.start, now()).has_day:
        start = read_change(asked.start, before, now())
    else:
        start = read_period(asked.start or "", now(), yearly=yearly)
    may_stay = not asked.precision and (start.timed or start == before)
    if asked.end is UNSET:
        period = period_of(start, None, asked.precision, now=now())
    else:
        period = period_of(start.without_end, asked.end, asked.precision, now=now())
    if before and may_stay and _fits(period, before.precision):
        period = Period.checked(period.start, before.precision, period.end)
    return before.moved_to(period) if before and asked.end is UNSET else period


def _fits(period: Period, precision: Precision) -> bool:
    fitted = Period.checked(period.start, precision, period.end)
    ends_alike = not period.end or fitted.until - period.until <= timedelta(minutes=1)
    return fitted.start == period.start and ends_alike


def _saved(access: Access, done: Done[Entry], status: int) -> Response:
    [listed] = Listed.all(access, [actions.find(access, done.value.pk)])
    alike = serializers.SameDaySerializer(duplicates(access, listed.entry), many=True)
    return written(done, status, **EntrySerializer(listed).data, duplicates=alike.data)


urlpatterns = [
    path("timeline/", Entries.as_view(), name="api-timeline"),
    path("timeline/import/", Import.as_view(), name="api-timeline-import"),
    path("timeline/export/", Export.as_view(), name="api-timeline-export"),
    path("timeline/<int:id>/", OneEntry.as_view(), name="api-entry"),
]
