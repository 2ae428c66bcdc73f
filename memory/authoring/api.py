from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import CharField, ListField

from memory.authoring import actions, offers
from memory.authoring.serializers import NewMemoryInput, SplitInput, SplitSerializer, WeightInput
from memory.binding.serializers import RefsInput
from memory.query import lookup
from memory.ui.serializers import MemorySerializer
from novaberg_admin.web.api import PairAPI, WrittenSerializer, written


class AddedSerializer(MemorySerializer, WrittenSerializer):
    known = ListField(child=CharField(), help_text="Active memories that say much the same.")


class NewMemory(PairAPI):
    @extend_schema(request=NewMemoryInput.schema(), responses={201: AddedSerializer})
    def post(self, request: Request) -> Response:
        """Add a long-term memory. It inherits from those that it replaces, which are retired."""
        asked = NewMemoryInput.read(request.data)
        binding, [wording] = asked.binding, actions.embedded([asked.text])
        outdated = [memory.ref for memory in lookup.memories(self.access, asked.replaces)]
        known = offers.known(self.access, wording.vector, besides=outdated)
        done = actions.add(self.access, wording, binding, asked.replaces)
        memory = lookup.memory(self.access, done.value)
        return written(done, 201, known=known, **memory.as_json())


class Split(PairAPI):
    @extend_schema(request=SplitInput.schema(), responses={201: SplitSerializer})
    def post(self, request: Request, ref: str) -> Response:
        """Retire a memory in favour of its parts, each with a time of its own."""
        memory = lookup.memory(self.access, ref)
        done = actions.split(self.access, memory.ref, SplitInput.read(request.data).embedded())
        return written(done, 201, refs=done.value)


class Pins(PairAPI):
    @extend_schema(request=RefsInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Keep memories from fading. A short-term entry becomes long-term."""
        refs = RefsInput.read(request.data).refs
        return written(actions.pin(self.access, refs, actions.entry_wordings(self.access, refs)))


class Unpins(PairAPI):
    @extend_schema(request=RefsInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Let memories fade again, from now on."""
        return written(actions.unpin(self.access, RefsInput.read(request.data).refs))


class Weights(PairAPI):
    @extend_schema(request=WeightInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Set the weight by which she ranks long-term memories."""
        asked = WeightInput.read(request.data)
        return written(actions.set_weight(self.access, asked.refs, asked.weight))


urlpatterns = [
    path("memories/", NewMemory.as_view(), name="api-memories"),
    path("memories/<str:ref>/split/", Split.as_view(), name="api-split"),
    path("pins/", Pins.as_view(), name="api-pins"),
    path("unpins/", Unpins.as_view(), name="api-unpins"),
    path("weights/", Weights.as_view(), name="api-weights"),
]
