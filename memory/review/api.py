from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.binding.serializers import RefsInput
from memory.review import actions, queues
from memory.review.serializers import (
    ChoiceInput,
    ContradictionSerializer,
    FoldedSerializer,
    RepeatSerializer,
)
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, paged, written
from novaberg_admin.web.paging import Paging


class Repeats(PairAPI):
    @extend_schema(parameters=[Paging.schema()], responses=list_of(RepeatSerializer))
    def get(self, request: Request) -> Response:
        """Groups of memories that say the same, the largest first."""
        page = queues.page(self.access, queues.REPEATS, Paging.read(request.query_params))
        return paged(request, page, RepeatSerializer)


class Fold(PairAPI):
    @extend_schema(request=ChoiceInput.schema(), responses=FoldedSerializer)
    def post(self, request: Request) -> Response:
        """Retire `refs` as repeats of `keep`, which takes their magnets and the highest weight."""
        asked = ChoiceInput.read(request.data)
        run = actions.fold.preview if asked.dry_run else actions.fold
        done = run(self.access, asked.choice, actions.wordings_for(self.access, asked.choice))
        return written(done, ref=asked.keep if asked.dry_run else done.value)


class KeepApart(PairAPI):
    @extend_schema(request=RefsInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Remember that no two of these say the same."""
        return written(actions.keep_apart(self.access, RefsInput.read(request.data).refs))


class Contradictions(PairAPI):
    @extend_schema(parameters=[Paging.schema()], responses=list_of(ContradictionSerializer))
    def get(self, request: Request) -> Response:
        """Pairs that can't both be true, places first. The older memory leads a pair."""
        page = queues.page(self.access, queues.CONTRADICTIONS, Paging.read(request.query_params))
        return paged(request, page, ContradictionSerializer)


class KeepOne(PairAPI):
    @extend_schema(request=ChoiceInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Retire `refs` as outdated by `keep`."""
        asked = ChoiceInput.read(request.data)
        run = actions.keep_one.preview if asked.dry_run else actions.keep_one
        wordings = actions.wordings_for(self.access, asked.choice)
        return written(run(self.access, asked.choice, wordings))


class KeepBoth(PairAPI):
    @extend_schema(request=RefsInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Remember that these don't contradict each other."""
        return written(actions.keep_both(self.access, RefsInput.read(request.data).refs))


urlpatterns = [
    path("repeats/", Repeats.as_view(), name="api-repeats"),
    path("repeats/fold/", Fold.as_view(), name="api-fold"),
    path("repeats/keep-apart/", KeepApart.as_view(), name="api-keep-apart"),
    path("contradictions/", Contradictions.as_view(), name="api-contradictions"),
    path("contradictions/keep-one/", KeepOne.as_view(), name="api-keep-one"),
    path("contradictions/keep-both/", KeepBoth.as_view(), name="api-keep-both"),
]
