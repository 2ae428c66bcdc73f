"""The home page of a pair. What may be slow to count follows it as a fragment."""

from dataclasses import field
from datetime import datetime
from typing import Annotated

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from rest_framework.serializers import DateTimeField

from memory.butler.queue import Queue
from memory.changes.rows import sampled
from memory.conversations.utterances import ROLES
from memory.health import report
from memory.overview import mood, news
from memory.overview.coverage import coverage
from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.reminders.listing import due
from memory.reminders.upcoming import upcoming
from memory.review.queues import open_count
from memory.stores.models import Entity
from memory.ui.rows import Chips, rows
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.entries import newest
from novaberg_admin.journal.tables import tables
from novaberg_admin.web.inputs import without_blanks
from novaberg_admin.web.pages import is_fragment, pair_page
from novaberg_admin.web.paging import Paging

ROWS = 5
NEWEST = 40
CHANGES = 3
NAMES = 8


class NewsInput(Paging):
    since: Annotated[datetime, DateTimeField()] = field(default_factory=news.week_ago)


@require_safe
@pair_page
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    visited = news.last_visit(access, request.user)
    since = visited or news.week_ago()
    stores = news.by_store(access, since)
    latest = news.learned(access, since, Filters()) if stores else Selection(access, Filters())
    entities = Entity.objects.of(access).filter(active=True, written_at__gt=since)
    reminders, coming = due(access), upcoming(access)
    context = {
        "visited": visited,
        "news_url": _news_url(access, since),
        "news_total": sum(stores.values()),
        "stores": [
            (tables[store].label, number, _news_url(access, since, store=store))
            for store, number in stores.items()
        ],
        "entities": list(map(Chips(access).entity, entities.order_by("-written_at")[:NAMES])),
        "learned": news.by_conversation(access, latest.first(NEWEST)),
        "due_total": len(reminders),
        "due": [
            (group, reminder, reminder.url(access)) for group, reminder in reminders[::-1][:ROWS]
        ],
        "coming_total": len(coming),
        "coming": coming[:ROWS],
        "moods": list(filter(None, (mood.recent(access, role) for role in ROLES))),
        "mood_turns": mood.TURNS,
        "entries": sampled(access, newest(access, CHANGES)),
    }
    return render(request, "overview/overview.html", context)


@require_safe
@pair_page
def all_news(request: HttpRequest, access: Access) -> HttpResponse:
    asked = NewsInput.read(without_blanks(request.GET))
    since, filters = asked.since, Filters.read(request.GET)
    page = news.learned(access, since, filters).paged(asked)
    context = {
        "since": since,
        "stores": [tables[store].label for store in filters.store],
        "rows": rows(access, page.items),
        "more": page.next and _news_url(access, since, **filters.query(), cursor=page.next),
        "editable": access.can_write,
    }
    is_further = is_fragment(request) and asked.cursor
    return render(
        request, "components/rows.html#items" if is_further else "overview/news.html", context
    )


@require_safe
@pair_page
def bound(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "overview/coverage.html", {"stores": coverage(access)})


@require_safe
@pair_page
def loose(request: HttpRequest, access: Access) -> HttpResponse:
    return _number(request, *Queue(access).latest_count())


@require_safe
@pair_page
def findings(request: HttpRequest, access: Access) -> HttpResponse:
    return _number(request, *report.total(access))


@require_safe
@pair_page
def cases(request: HttpRequest, access: Access) -> HttpResponse:
    return _number(request, *open_count(access))


def _number(request: HttpRequest, number: int | None, renewing: bool = False) -> HttpResponse:
    context = {"number": number, "renewing": renewing}
    return render(request, "overview/overview.html#number", context)


def _news_url(access: Access, since: datetime, **query: object) -> str:
    return access.url("news", query={"since": since.isoformat(), **query})
