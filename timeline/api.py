from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Any, cast

from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse
from django.urls import path
from django.utils.timezone import now
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.actions import Done
from novaberg_admin.journal.values import plain
from novaberg_admin.web.api import PairAPI, list_of, listed, written
from novaberg_admin.web.inputs import valid, without_blanks
from timeline import actions, office, schedule, serializers
from timeline.anchors import memory_counts
from timeline.calendars.limits import uploaded
from timeline.conflicts import duplicates
from timeline.dates.field import read_end, read_moment, read_period
from timeline.inputs import ImportInput
from timeline.models import Entry
from timeline.periods import CLOCK_STEPS, DAY, Period, Precision, day_start, local
from timeline.revision import Wish, version
from timeline.types import Flags, is_yearly

_TALLIED = ("created", "updated", "unchanged", "retired", "conflicts")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAWN, _DUSK = date(4, 1, 1), date(9998, 1, 1)


class Entries(PairAPI):
    @extend_schema(
        operation_id="timeline_list",
        parameters=[serializers.EntryQuery],
        responses=list_of(serializers.EntrySerializer),
    )
    def get(self, request: Request) -> Response:
        """By start. `from` and `to` keep the entries that touch those days."""
        asked = valid(serializers.EntryQuery, without_blanks(request.query_params))
        limit, cursor = asked.pop("limit"), asked.pop("cursor", None)
        first, last = asked.pop("from", None), asked.pop("to", None)
        rows = schedule.selected(self.access, office.remembered(self.access), **asked)
        if first or last:
            rows = _touching(rows, first, last)
        page = list(rows.filter(_after(cursor)).order_by("start", "pk")[: limit + 1])
        following = None
        if len(page) > limit:
            page.pop()
            following = f"{(page[-1].start - _EPOCH) // timedelta.resolution}_{page[-1].pk}"
        return listed(request, _as_json(self.access, page), following)

    @extend_schema(request=serializers.NewEntryInput, responses={201: serializers.SavedSerializer})
    def post(self, request: Request) -> Response:
        """An overlap is 409 with `conflicts`, unless `allow_conflict` is true."""
        asked = valid(serializers.NewEntryInput, request.data)
        done = actions.create(self.access, _wish(asked, None), asked["allow_conflict"])
        return _saved(self.access, done, 201)


class OneEntry(PairAPI):
    @extend_schema(responses=serializers.EntrySerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(_as_json(self.access, [actions.find(self.access, id)])[0])

    @extend_schema(request=serializers.EntryInput, responses=serializers.SavedSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """A new `start` without an `end` moves the entry, and a pending follow-up with it."""
        actions.find(self.access, id)
        asked = valid(serializers.EntryInput, request.data)
        wish = partial(_wish, asked)
        done = actions.change(self.access, id, wish, asked.get("version"), asked["allow_conflict"])
        return _saved(self.access, done, 200)

    @extend_schema(responses={200: serializers.RetiredEntrySerializer})
    def delete(self, request: Request, id: int) -> Response:
        """Retires the entry. Its memories stay bound to it."""
        done = actions.retire(self.access, id)
        return written(done, memories=done.value)


class Import(PairAPI):
    parser_classes = [MultiPartParser]

    @extend_schema(request=serializers.UploadInput, responses=serializers.ImportedSerializer)
    def post(self, request: Request) -> Response:
        """`from` and `to` bound repeating events. Overlaps are counted, not refused."""
        from timeline.calendars.upload import run

        data = uploaded(request)
        done = run(self.access, data, valid(ImportInput, without_blanks(request.POST)))
        plan = done.value
        events = [
            {"key": each.event.key, "title": each.title, "type": each.type, **_numbers(each.tally)}
            for each in plan.outcomes
        ]
        skipped = [each._asdict() for each in plan.skipped]
        return written(done, **_numbers(plan.tally), skipped=skipped, events=events)


class Export(PairAPI):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Calendar programs accept `text/calendar` alone, and errors stay JSON."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "text/calendar"): OpenApiTypes.STR})
    def get(self, request: Request) -> StreamingHttpResponse:
        """The active entries, without anchors."""
        from timeline.calendars.writing import download

        return download(self.access)


def _numbers(tally: Mapping[str, int]) -> dict[str, int]:
    return {name: tally[name] for name in _TALLIED}


def _wish(asked: Mapping[str, Any], old: Entry | None) -> Wish:
    wish: Any = {n: asked[n] for n in ("type", "title", "details", "recurring") if n in asked}
    wish["flags"] = {flag: asked[flag] for flag in Flags._fields if flag in asked}
    if "follow_up_at" in asked:
        text = asked["follow_up_at"]
        due = text and read_moment(text, now(), "follow_up_at")
        # A client that sends back the whole entry hasn't chosen the date that it merely repeats.
        if not old or plain(due) != plain(old.follow_up_at):
            wish["follow_up_at"] = due
    if asked.keys() & {"start", "end", "precision"}:
        name = asked.get("type", old.type if old else "")
        yearly = is_yearly(name, asked.get("recurring", bool(old and old.recurring)))
        wish["period"] = _period(asked, old.period if old else None, yearly)
    return cast(Wish, wish)


def _period(asked: Mapping[str, Any], before: Period | None, yearly: bool) -> Period:
    """Without a precision, it stays as it was if the dates fit it, and else follows the text."""
    precision = asked.get("precision")
    period = before
    if "start" in asked or not period:
        period = read_period(asked["start"], now(), yearly=yearly)
    may_stay = not precision and (period.timed or period == before)
    end: date | None = None if "end" in asked else period.end
    if text := asked.get("end"):
        if precision and precision not in CLOCK_STEPS:
            end = read_period(text, now(), "end").last_day
        else:
            period = read_end(text, period, now())
            end = period.end
    period = Period.checked(period.start, precision or period.precision, end)
    if before and may_stay and _fits(period, before.precision):
        period = Period.checked(period.start, before.precision, end)
    return before.moved_to(period) if before and "end" not in asked else period


def _fits(period: Period, precision: Precision) -> bool:
    fitted = Period.checked(period.start, precision, period.end)
    ends_alike = not period.end or fitted.until - period.until <= timedelta(minutes=1)
    return fitted.start == period.start and ends_alike


def _touching(rows: QuerySet[Entry], first: date | None, last: date | None) -> QuerySet[Entry]:
    since, until = day_start(max(first or date.min, _DAWN)), day_start((last or _DUSK) + DAY)
    near = schedule.near(rows, since, until)
    earlier = near.filter(start__lt=since).only("start", "end", "precision", "type", "recurring")
    reaching = [e.pk for e in earlier if any(schedule.dates(e.period, e.yearly, since, until))]
    return near.filter(Q(start__gte=since) | Q(pk__in=reaching))


def _after(cursor: str | None) -> Q:
    if not cursor:
        return Q()
    try:
        microseconds, pk = map(int, cursor.split("_"))
        start = _EPOCH + microseconds * timedelta.resolution
    except (ValueError, OverflowError):
        raise Invalid(_("This cursor isn't one of ours."), field="cursor") from None
    return Q(start__gt=start) | Q(start=start, pk__gt=pk)


def _saved(access: Access, done: Done[Entry], status: int) -> Response:
    entry = actions.find(access, done.value.pk)
    alike = [{"id": other.pk, "title": other.title} for other, _at in duplicates(access, entry)]
    return written(done, status, **_as_json(access, [entry])[0], duplicates=alike)


def _as_json(access: Access, entries: Sequence[Entry]) -> list[dict[str, Any]]:
    office_days = office.remembered(access)
    counts = memory_counts(access, [entry.pk for entry in entries])
    return [
        {
            "id": entry.pk,
            "type": entry.type,
            "title": entry.title,
            "details": entry.details,
            "start": (period := entry.period).start,
            "end": period.end,
            "precision": period.precision.value,
            "recurring": entry.yearly,
            **office.flags_of(entry, office_days)._asdict(),
            "follow_up_at": entry.follow_up_at and local(entry.follow_up_at),
            "active": entry.active,
            "memories": counts[entry.pk],
            "version": version(entry),
        }
        for entry in entries
    ]


urlpatterns = [
    path("timeline/", Entries.as_view(), name="api-timeline"),
    path("timeline/import/", Import.as_view(), name="api-timeline-import"),
    path("timeline/export/", Export.as_view(), name="api-timeline-export"),
    path("timeline/<int:id>/", OneEntry.as_view(), name="api-entry"),
]
