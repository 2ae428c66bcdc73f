from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.conversations import index, origins, reading
from memory.transcripts.inputs import ListInput, SearchInput
from memory.transcripts.serializers import (
    ConversationSerializer,
    HitSerializer,
    Transcript,
    TranscriptSerializer,
)
from novaberg_admin.web.api import PairAPI, list_of, next_url, paged
from novaberg_admin.web.paging import Paging


class Conversations(PairAPI):
    @extend_schema(
        operation_id="conversations_list",
        parameters=[ListInput.schema()],
        responses=list_of(ConversationSerializer),
    )
    def get(self, request: Request) -> Response:
        """The newest first, the live one included."""
        asked = ListInput.read(request.query_params)
        page = reading.conversations(self.access, asked, asked.until)
        return paged(request, page, ConversationSerializer, **_notice())


class OneConversation(PairAPI):
    @extend_schema(parameters=[Paging.schema()], responses=TranscriptSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A page of its turns, oldest first. Any turn's id opens the page that holds that turn."""
        conversation, page = reading.transcript(self.access, id, Paging.read(request.query_params))
        transcript = Transcript(
            **vars(conversation),
            turns=origins.with_memories(self.access, page.items),
            next=next_url(request, page.next),
            previous=next_url(request, page.previous),
        )
        return Response({**TranscriptSerializer(transcript).data, **_notice()})


class Turns(PairAPI):
    @extend_schema(parameters=[SearchInput.schema()], responses=list_of(HitSerializer))
    def get(self, request: Request) -> Response:
        """The turns in which all of the words were said, the newest first."""
        asked = SearchInput.read(request.query_params)
        page = reading.said(self.access, asked.q, asked)
        return paged(request, page, HitSerializer, **_notice())


def _notice() -> dict[str, str]:
    return {"notice": notice} if (notice := index.notice()) else {}


urlpatterns = [
    path("conversations/", Conversations.as_view(), name="api-conversations"),
    path("conversations/<int:id>/", OneConversation.as_view(), name="api-conversation"),
    path("turns/", Turns.as_view(), name="api-turns"),
]
