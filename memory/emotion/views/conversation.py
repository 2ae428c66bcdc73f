"""One conversation, replayed with the present constants or with others."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from memory.conversations import excerpts, live, origins
from memory.conversations.excerpts import Excerpt
from memory.conversations.utterances import LIVE, USER, commonest, flaws_of
from memory.emotion.charts import history, what_if
from memory.emotion.charts.chart import answer
from memory.emotion.inputs import ConversationInput, WhatIfInput
from memory.emotion.replay import Step, replay
from memory.stores.emotion_constants import configured
from memory.ui.rows import rows
from novaberg_admin.access.grants import Access
from novaberg_admin.web.inputs import without_blanks
from novaberg_admin.web.pages import pair_page


@require_safe
@pair_page
def decay_history(request: HttpRequest, access: Access) -> HttpResponse:
    asked = ConversationInput.read(without_blanks(request.GET))
    excerpt = _excerpt(access, asked)
    context = _about(access, excerpt, asked)
    if not (steps := replay(excerpt, configured())):
        return answer(request, "emotion/replay.html", [], **context)
    base = access.url("emotions", query=excerpt.query)

    def url(step: Step) -> str:
        return f"{base}&turn={step.spoken.turn.key}"

    picked = _picked(steps, asked)
    number = picked.spoken.number
    turn = excerpts.whole_turn(access, excerpt, picked.spoken.turn)
    [remembered] = origins.with_memories(access, [turn])
    context |= {
        "picked": picked,
        "turn": turn,
        "made": rows(access, remembered.made),
        "keys": " ".join(str(step.spoken.turn.key) for step in steps),
        "earlier": url(steps[number - 2]) if number > 1 else "",
        "later": url(steps[number]) if number < len(steps) else "",
        "base": base,
    }
    chart = history.history(steps, picked, url, asked.all_lines)
    return answer(request, "emotion/replay.html", [chart], **context)


@require_safe
@pair_page
def try_constants(request: HttpRequest, access: Access) -> HttpResponse:
    asked, present = WhatIfInput.read(without_blanks(request.GET)), configured()
    tried = replace(
        present,
        factor=present.factor if asked.factor is None else asked.factor,
        persistence=present.persistence if asked.persistence is None else asked.persistence,
    )
    excerpt = _excerpt(access, asked)
    charts = [what_if.decay_curves(tried)]
    if steps := replay(excerpt, tried):
        charts.append(what_if.compared(steps, replay(excerpt, present), asked.all_lines))
    context = _about(access, excerpt, asked) | {"tried": tried, "widest": max(3, tried.factor)}
    return answer(request, "emotion/what_if.html", charts, **context)


def _excerpt(access: Access, asked: ConversationInput) -> Excerpt:
    row_id = asked.turn if asked.around is None else asked.around
    is_open = not (asked.source or asked.day) and row_id is None
    if asked.source == LIVE or (is_open and live.is_running(access, asked.role)):
        return excerpts.running(access, asked.role)
    return excerpts.past(access, asked.role, row_id, asked.day)


def _picked(steps: Sequence[Step], asked: ConversationInput) -> Step:
    """Where the turn is the other side's, the user's words before it or the character's after."""
    if (key := asked.turn) is None:
        return steps[-1]
    by_key = {step.spoken.turn.key: step for step in steps}
    if asked.role == USER:
        return by_key[max((each for each in by_key if each <= key), default=min(by_key))]
    return by_key[min((each for each in by_key if each >= key), default=max(by_key))]


def _about(access: Access, excerpt: Excerpt, asked: ConversationInput) -> dict[str, Any]:
    times = [turn.at for turn in excerpt.turns if turn.at]
    return {
        "conversation": excerpt,
        "asked": asked,
        "role": excerpt.role,
        "began": min(times, default=None),
        "ended": max(times, default=None),
        "is_live": excerpt.source == LIVE,
        "is_running": live.is_running(access, excerpt.role),
        "flaws": commonest(flaws_of(excerpt.turns)),
        "constants": configured(),
    }
