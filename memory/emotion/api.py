from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from memory.conversations import excerpts, live
from memory.conversations.utterances import LIVE, commonest, flaws_of
from memory.emotion.inputs import TurnsInput
from memory.emotion.replay import replay
from memory.emotion.serializers import Replayed, ReplaySerializer
from memory.stores.emotion_constants import configured
from novaberg_admin.web.api import PairAPI, next_url
from novaberg_admin.web.inputs import without_blanks


class Emotions(PairAPI):
    @extend_schema(parameters=[TurnsInput.schema()], responses=ReplaySerializer)
    def get(self, request: Request) -> Response:
        """One role's turns, oldest first, replayed with the present constants."""
        asked = TurnsInput.read(without_blanks(request.query_params))
        is_open = not (asked.source or asked.first or asked.last or asked.cursor)
        is_live = asked.source == LIVE or (is_open and live.is_running(self.access, asked.role))
        read = excerpts.live_between if is_live else excerpts.logged_between
        excerpt = read(self.access, asked.role, asked.since, asked.until, asked.cursor, asked.limit)
        following = next_url(request, excerpt.following)
        replayed = Replayed(
            source=excerpt.source,
            turns=replay(excerpt, configured()),
            skipped=commonest(flaws_of(turn for turn in excerpt.turns if not turn.record.feeling)),
            assumed=commonest(flaws_of(turn for turn in excerpt.turns if turn.record.feeling)),
            next=following and replace_query_param(following, "source", excerpt.source),
        )
        return Response(ReplaySerializer(replayed).data)


urlpatterns = [path("emotions/", Emotions.as_view(), name="api-emotions")]
