"""The pages about conversations: one replayed, all of them over time, and what if."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from memory.conversations import live, log
from memory.conversations import origins as spoken
from memory.conversations.turns import LIVE, USER, Flaw, commonest, flaws_of
from memory.emotion import conversations, periods
from memory.emotion.charts import history, sectors, what_if
from memory.emotion.charts.chart import Chart, answer
from memory.emotion.conversations import Conversation
from memory.emotion.daily_tallies import Tallies, course, merged
from memory.emotion.direction import TURNING_POINTS
from memory.emotion.inputs import ConversationInput, LongViewInput, WhatIfInput
from memory.emotion.replay import Step
from memory.stores.emotion_constants import configured
from memory.ui.rows import rows
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.web.inputs import valid, without_blanks
from novaberg_admin.web.pages import pair_page
from timeline.periods import local

TURNING_POINTS_LISTED = 12


@require_safe
@pair_page
def replay(request: HttpRequest, access: Access) -> HttpResponse:
    asked = valid(ConversationInput, without_blanks(request.GET))
    conversation = _conversation(access, asked)
    context = _about(access, conversation)
    if not (steps := conversation.steps(configured())):
        return answer(request, "emotion/replay.html", [], **context)
    base = access.url("emotions", query=conversation.query)

    def url(step: Step) -> str:
        return f"{base}&turn={step.spoken.turn.key}"

    picked = next((s for s in steps if s.spoken.turn.key == asked.get("turn")), steps[-1])
    number = picked.spoken.number
    context |= _turn(access, conversation, picked) | {
        "earlier": url(steps[number - 2]) if number > 1 else "",
        "later": url(steps[number]) if number < len(steps) else "",
        "base": base,
    }
    return answer(request, "emotion/replay.html", [history.history(steps, picked, url)], **context)


@require_safe
@pair_page
def try_constants(request: HttpRequest, access: Access) -> HttpResponse:
    asked, present = valid(WhatIfInput, without_blanks(request.GET)), configured()
    tried = replace(present, **{k: asked[k] for k in ("factor", "persistence") if k in asked})
    conversation = _conversation(access, asked)
    charts = [what_if.decay_curves(tried)]
    if steps := conversation.steps(tried):
        charts.append(what_if.compared(steps, conversation.steps(present)))
    context = _about(access, conversation) | {"tried": tried, "widest": max(3, tried.factor)}
    return answer(request, "emotion/what_if.html", charts, **context)


@require_safe
@pair_page
def long_view(request: HttpRequest, access: Access) -> HttpResponse:
    asked = valid(LongViewInput, without_blanks(request.GET))
    role = asked["role"]
    latest = log.first_place(log.rows(access).reverse())
    days, flawed = course(access, role, *_range(asked, latest))
    flaws: Counter[Flaw] = Counter()
    for _day, flaw, number in flawed:
        flaws[flaw] += number
    base = access.url("emotions", query={"role": role})
    points = (
        (day, mark, tallies[mark].number, f"{base}&turn={tallies[mark].key}")
        for day, tallies in reversed(days)
        for mark in TURNING_POINTS
        if mark in tallies
    )
    return answer(
        request,
        "emotion/long_view.html",
        [_over_time(days, base)] if days else [],
        role=role,
        asked=asked,
        has_turns=bool(latest),
        ranges=[(28, _("4 weeks")), (91, _("3 months")), (365, _("1 year")), (0, _("All"))],
        flaws=commonest(flaws),
        points=list(islice(points, TURNING_POINTS_LISTED)),
    )


def _conversation(access: Access, asked: dict[str, Any]) -> Conversation:
    role = asked["role"]
    is_open = not asked.keys() & {"source", "around", "turn", "day"}
    if asked.get("source") == LIVE or (is_open and live.is_running(access, role)):
        return conversations.running(access, role)
    return conversations.past(
        access, role, asked.get("around", asked.get("turn")), asked.get("day")
    )


def _about(access: Access, conversation: Conversation) -> dict[str, Any]:
    times = [turn.at for turn in conversation.turns if turn.at]
    return {
        "conversation": conversation,
        "role": conversation.role,
        "began": min(times, default=None),
        "ended": max(times, default=None),
        "is_live": conversation.source == LIVE,
        "is_running": live.is_running(access, conversation.role),
        "flaws": commonest(flaws_of(conversation.turns)),
        "constants": configured(),
    }


def _turn(access: Access, conversation: Conversation, picked: Step) -> dict[str, Any]:
    turn = picked.spoken.turn
    row = conversations.logged(access, conversation, turn)
    said = {"prompt" if conversation.role == USER else "response": turn.text}
    made = conversations.memories_made(access, row.turn_id) if row else []
    return {
        "picked": picked,
        "said": (row and spoken.spoken(row)) or said,
        "made": rows(access, made),
    }


def _range(asked: dict[str, Any], latest: log.Place | None) -> tuple[date, date]:
    """Without dates, the days up to the last turn."""
    first, last = asked.get("from", date.min), asked.get("to", date.max)
    if last < first:
        raise Invalid(_("The end lies before the start."), field="to")
    if asked["days"] and latest and not asked.keys() & {"from", "to"}:
        first = local(latest.at).date() - timedelta(days=asked["days"] - 1)
    return first, last


def _over_time(days: list[tuple[date, Tallies]], base: str) -> Chart:
    dates, bars = [day for day, _tallies in days], []
    for bucket in periods.buckets(dates[0], dates[-1]):
        within = days[bisect_left(dates, bucket.first) : bisect_right(dates, bucket.last)]
        sums = merged([tallies for _day, tallies in within])
        bars.append((bucket, {k: (t.number, f"{base}&turn={t.key}") for k, t in sums.items()}))
    return sectors.over_time(_("Each sector’s share of the feelings"), bars, shares=True)
