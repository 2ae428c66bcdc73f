from datetime import UTC, date, datetime, timedelta
from itertools import islice
from typing import Any

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from memory.conversations import live, log
from memory.conversations.turns import LIVE, LOG, Reason, Turn, commonest, flaws_of
from memory.emotion.direction import Direction
from memory.emotion.inputs import TurnsInput
from memory.emotion.replay import Step, replay
from memory.stores.emotion_constants import configured
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.web.api import PairAPI, next_url
from novaberg_admin.web.inputs import valid, without_blanks
from timeline.periods import DAY, day_start, instant, local

PLACES = 6
EARLIEST, LATEST = datetime(2, 1, 1, tzinfo=UTC), datetime(9998, 1, 1, tzinfo=UTC)


class TurnSerializer(serializers.Serializer[None]):
    at = serializers.DateTimeField(allow_null=True)
    emotion = serializers.CharField(help_text="After synonyms are resolved.")
    arousal = serializers.FloatField()
    weights = serializers.DictField(child=serializers.FloatField(), help_text="After this turn.")
    arousals = serializers.DictField(child=serializers.FloatField(), help_text="By emotion.")
    direction = serializers.ChoiceField(Direction.values)
    speech_style = serializers.CharField(allow_null=True)


class FlawSerializer(serializers.Serializer[None]):
    reason = serializers.ChoiceField(Reason.values)
    name = serializers.CharField(allow_null=True)
    count = serializers.IntegerField()


class ReplaySerializer(serializers.Serializer[None]):
    turns = TurnSerializer(many=True)
    skipped = FlawSerializer(many=True, help_text="Turns that were left out.")
    assumed = FlawSerializer(many=True, help_text="Turns that were replayed with defaults.")
    next = serializers.CharField(allow_null=True)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"source": serializers.ChoiceField([LIVE, LOG])}


class Emotions(PairAPI):
    @extend_schema(parameters=[TurnsInput], responses=ReplaySerializer)
    def get(self, request: Request) -> Response:
        """One role's turns, oldest first, replayed with the present constants."""
        asked = valid(TurnsInput, without_blanks(request.query_params))
        role, limit = asked["role"], asked["limit"]
        since, until = _bounds(asked.get("from"), asked.get("to"))
        is_open = not asked.keys() & {"from", "to", "cursor"}
        source = asked.get("source") or (
            LIVE if is_open and live.is_running(self.access, role) else LOG
        )
        read = _live if source == LIVE else _logged
        earlier, turns = read(self.access, role, since, until, asked.get("cursor"), limit + 1)
        skipped = [turn for turn in turns[:limit] if not turn.record.feeling]
        assumed = [turn for turn in turns[:limit] if turn.record.feeling]
        following = next_url(request, turns[limit].key if turns[limit:] else None)
        return Response(
            {
                "source": source,
                "turns": [_turn(step) for step in replay(earlier, turns[:limit], configured())],
                "skipped": _flaws(skipped),
                "assumed": _flaws(assumed),
                "next": following and replace_query_param(following, "source", source),
            }
        )


def _bounds(first: date | None, last: date | None) -> tuple[datetime, datetime]:
    since = instant(first, "from") if first else EARLIEST
    until = instant(last, "to") if last else LATEST
    if last and not isinstance(last, datetime):
        until = day_start(last + DAY) - timedelta.resolution
    if until < since:
        raise Invalid(_("The end lies before the start."), field="to")
    return since, until


def _live(
    access: Access, role: str, since: datetime, until: datetime, cursor: int | None, limit: int
) -> tuple[list[Turn], list[Turn]]:
    """The turns that lead up to those asked for, and these. A turn with no time is in any range."""
    turns = live.turns(access, role)
    wanted = [t for t in turns if t.key >= (cursor or 0) and (not t.at or since <= t.at <= until)]
    dated = next((turn for turn in wanted if turn.record.feeling), None)
    return [turn for turn in turns if dated and turn.key < dated.key], wanted[:limit]


def _logged(
    access: Access, role: str, since: datetime, until: datetime, cursor: int | None, limit: int
) -> tuple[list[Turn], list[Turn]]:
    start = log.first_place(log.rows(access).filter(pk=cursor)) if cursor else log.Place(since, 0)
    if not start:
        raise Invalid(_("This cursor isn't one of ours."), field="cursor")
    turns = list(islice(log.walk(access, role, start, until=until, texts=False), limit))
    return log.lead_in(access, role, turns[0], configured().longest_window) if turns else [], turns


def _turn(step: Step) -> dict[str, Any]:
    _number, turn, feeling = step.spoken
    return {
        "at": turn.at and local(turn.at),
        "emotion": feeling.emotion.name,
        "arousal": feeling.arousal,
        "weights": {each.emotion.name: round(each.weight, PLACES) for each in step.weights},
        "arousals": {each.emotion.name: round(each.arousal, PLACES) for each in step.weights},
        "direction": step.direction.value,
        "speech_style": turn.record.style or None,
    }


def _flaws(turns: list[Turn]) -> list[dict[str, Any]]:
    return [
        {"reason": flaw.reason.value, "name": flaw.name or None, "count": count}
        for flaw, count in commonest(flaws_of(turns))
    ]


urlpatterns = [path("emotions/", Emotions.as_view(), name="api-emotions")]
