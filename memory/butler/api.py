from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.butler.decisions import DECIDE, reject
from memory.butler.inputs import DecisionInput, RejectionInput, axes_of
from memory.butler.queue import Queue, QueueInput
from memory.butler.suggestions import decisions_on, suggest
from memory.butler.suggestions.knowledge import Knowledge
from memory.query import lookup
from memory.ui.serializers import MemorySerializer, listed_memories
from novaberg_admin.carriers import Axis
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, written
from novaberg_admin.web.inputs import valid
from timeline.periods import Precision

LISTS = {Axis.ENTITY: "entities", Axis.TIME: "times", Axis.THEME: "themes"}


class SuggestionSerializer(serializers.Serializer[None]):
    reason = serializers.CharField()
    sure = serializers.BooleanField()
    key = serializers.CharField(help_text="Names it in a rejection.")
    spans = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="The words that caused it: start and end in the memory's text, in code points.",
    )


class EntitySuggestionSerializer(SuggestionSerializer):
    id = serializers.IntegerField(allow_null=True, help_text="Null if it is still to be created.")
    name = serializers.CharField()


class TimeSuggestionSerializer(SuggestionSerializer):
    start = serializers.CharField(help_text="Local ISO 8601.")
    end = serializers.CharField(allow_null=True)
    precision = serializers.ChoiceField(Precision.values)
    timeline = serializers.IntegerField(allow_null=True, help_text="The entry, if there is one.")
    label: Any = serializers.CharField()


class ThemeSuggestionSerializer(SuggestionSerializer):
    name = serializers.CharField()


class SuggestionsSerializer(serializers.Serializer[None]):
    entities = EntitySuggestionSerializer(many=True)
    times = TimeSuggestionSerializer(many=True)
    themes = ThemeSuggestionSerializer(many=True)


class Waiting(PairAPI):
    @extend_schema(parameters=[QueueInput], responses=list_of(MemorySerializer))
    def get(self, request: Request) -> Response:
        """Loose memories, those about to expire first. `missing` asks for one axis instead.

        Stores other than lzg, kzg and note are listed if both `store` and `missing` ask for them.
        """
        queue, cursor, limit = Queue.read(self.access, request.query_params)
        return listed_memories(request, queue.page(cursor, limit))


class Decisions(PairAPI):
    @extend_schema(request=DecisionInput, responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Leave memories loose on some axes, put them off for seven days, or reopen them."""
        data = valid(DecisionInput, request.data)
        return written(DECIDE[data["decision"]](self.access, data["refs"], axes_of(data)))


class Rejections(PairAPI):
    @extend_schema(request=RejectionInput, responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Never make these suggestions for this memory again."""
        data = valid(RejectionInput, request.data)
        return written(reject(self.access, data["ref"], data["keys"]))


class Suggestions(PairAPI):
    @extend_schema(responses=SuggestionsSerializer)
    def get(self, request: Request, ref: str) -> Response:
        """Magnets that the memory might have, best first."""
        memory = lookup.memory(self.access, ref)
        decision = decisions_on(self.access, [memory]).get(memory.identity)
        found = suggest(Knowledge(self.access, [memory]), memory, decision)
        return Response(
            {name: [one.as_json() for one in found.get(axis, [])] for axis, name in LISTS.items()}
        )


urlpatterns = [
    path("queue/", Waiting.as_view(), name="api-queue"),
    path("queue/decisions/", Decisions.as_view(), name="api-queue-decisions"),
    path("queue/rejections/", Rejections.as_view(), name="api-queue-rejections"),
    path("memories/<str:ref>/suggestions/", Suggestions.as_view(), name="api-suggestions"),
]
