from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.binding.actions import bind, restore, retire, reword
from memory.binding.serializers import BindingInput, RestorationInput, RetirementInput, WordingInput
from memory.query import lookup
from memory.ui.serializers import MemorySerializer
from novaberg_admin.web.api import PairAPI, WrittenSerializer, written


class RewordedSerializer(MemorySerializer, WrittenSerializer):
    pass


class OneMemory(PairAPI):
    @extend_schema(responses=MemorySerializer)
    def get(self, request: Request, ref: str) -> Response:
        """One memory. A short-term entry that has been promoted answers as its node."""
        return Response(lookup.memory(self.access, ref).as_json())

    @extend_schema(request=WordingInput.schema(), responses=RewordedSerializer)
    def patch(self, request: Request, ref: str) -> Response:
        """Correct the wording of a long-term memory, a short-term entry or a note."""
        text = WordingInput.read(request.data).text
        # Our answers' text begins with the title, which a script may send back.
        if title := lookup.memory(self.access, ref).title:
            text = text.removeprefix(f"{title}\n")
        done = reword(self.access, ref, text)
        return written(done, **lookup.memory(self.access, ref).as_json())


class Bindings(PairAPI):
    @extend_schema(request=BindingInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Add and remove magnets on up to 10,000 memories: on all of them, or on none."""
        asked = BindingInput.read(request.data)
        return written(bind(self.access, asked.refs, asked.binding, asked.leave_out))


class Retirements(PairAPI):
    @extend_schema(request=RetirementInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """A long-term memory takes along the short-term entries that would revive it."""
        asked = RetirementInput.read(request.data)
        return written(retire(self.access, asked.refs, asked.reason, asked.leave_out))


class Restorations(PairAPI):
    @extend_schema(request=RestorationInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """A timeline entry that would overlap another is 409, unless `allow_conflict` is true."""
        asked = RestorationInput.read(request.data)
        return written(restore(self.access, asked.refs, asked.allow_conflict, asked.leave_out))


urlpatterns = [
    path("memories/<str:ref>/", OneMemory.as_view(), name="api-memory"),
    path("bindings/", Bindings.as_view(), name="api-bindings"),
    path("retirements/", Retirements.as_view(), name="api-retirements"),
    path("restorations/", Restorations.as_view(), name="api-restorations"),
]
