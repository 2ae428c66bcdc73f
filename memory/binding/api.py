from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.binding.inputs import BindingInput, RefsInput, binding_of
from memory.binding.magnets import bind
from memory.binding.retiring import restore, retire
from memory.binding.wording import reword
from memory.query import lookup
from memory.ui.serializers import MemorySerializer
from novaberg_admin.web.api import PairAPI, WrittenSerializer, written
from novaberg_admin.web.inputs import OldInput, valid


class WordingInput(OldInput):
    text = serializers.CharField()


class RewordedSerializer(MemorySerializer, WrittenSerializer):
    pass


class RestorationInput(RefsInput):
    allow_conflict = serializers.BooleanField(default=False)


class OneMemory(PairAPI):
    @extend_schema(responses=MemorySerializer)
    def get(self, request: Request, ref: str) -> Response:
        """One memory. A short-term entry that has been promoted answers as its node."""
        return Response(lookup.memory(self.access, ref).as_json())

    @extend_schema(request=WordingInput, responses=RewordedSerializer)
    def patch(self, request: Request, ref: str) -> Response:
        """Correct the wording of a long-term memory or a note."""
        text = valid(WordingInput, request.data)["text"]
        # Our answers' text begins with the title, which a script may send back.
        if title := lookup.memory(self.access, ref).title:
            text = text.removeprefix(f"{title}\n")
        done = reword(self.access, ref, text)
        return written(done, **lookup.memory(self.access, ref).as_json())


class Bindings(PairAPI):
    @extend_schema(request=BindingInput, responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Add and remove magnets on up to 10,000 memories: on all of them, or on none."""
        data = valid(BindingInput, request.data)
        return written(bind(self.access, data["refs"], binding_of(data)))


class Retirements(PairAPI):
    @extend_schema(request=RefsInput, responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        return written(retire(self.access, valid(RefsInput, request.data)["refs"]))


class Restorations(PairAPI):
    @extend_schema(request=RestorationInput, responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """A timeline entry that would overlap another is 409, unless `allow_conflict` is true."""
        data = valid(RestorationInput, request.data)
        return written(restore(self.access, data["refs"], data["allow_conflict"]))


urlpatterns = [
    path("memories/<str:ref>/", OneMemory.as_view(), name="api-memory"),
    path("bindings/", Bindings.as_view(), name="api-bindings"),
    path("retirements/", Retirements.as_view(), name="api-retirements"),
    path("restorations/", Restorations.as_view(), name="api-restorations"),
]
