from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.query.filters import Filters
from memory.recall import replay
from memory.recall.inputs import Question, SearchOptions
from memory.recall.reasons import Reasons
from memory.recall.search.hits import Search
from memory.recall.serializers import RecallSerializer, SearchSerializer
from memory.stores import hashes
from novaberg_admin.errors import Invalid, Unavailable
from novaberg_admin.web.api import PairAPI


class Recall(PairAPI):
    @extend_schema(parameters=[Question.schema()], responses=RecallSerializer)
    def get(self, request: Request) -> Response:
        """What she would be given if the user said this, and what she would just miss."""
        answer = replay.answer(self.access, Question.read(request.query_params))
        context = {"reasons": Reasons(self.access, answer)}
        return Response(RecallSerializer(answer, context=context).data)


class Searching(PairAPI):
    @extend_schema(
        parameters=[Filters.schema(), SearchOptions.schema()], responses=SearchSerializer
    )
    def get(self, request: Request) -> Response:
        """By words and by meaning, the best first. Without Ollama, by words alone."""
        filters = Filters.read(request.query_params)
        options = SearchOptions.read(request.query_params)
        if not filters.q:
            raise Invalid(_("Type what to search for."), field="q")
        search, notice = Search(self.access, filters, options.limit), hashes.notice()
        if not options.words_only:
            try:
                search.add_meaning()
            except Unavailable as refusal:
                notice = refusal.message
        found = {
            "results": search.ranked()[: options.limit],
            "corrected": search.filters.q if search.is_corrected else None,
            "retired": search.retired(),
            "notice": notice,
        }
        return Response(SearchSerializer(found).data)


urlpatterns = [
    path("recall/", Recall.as_view(), name="api-recall"),
    path("search/", Searching.as_view(), name="api-search"),
]
