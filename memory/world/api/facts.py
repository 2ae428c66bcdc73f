from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.stores.relations import RELATIONS
from memory.world.actions.facts import keep_fact, make_fact
from memory.world.facts.review import View, one_fact, page_of_facts
from memory.world.serializers.facts import (
    FactInput,
    FactListInput,
    FactSerializer,
    RelationSerializer,
    WrittenFactSerializer,
)
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, paged, written
from novaberg_admin.web.paging import Page


class Facts(PairAPI):
    @extend_schema(
        operation_id="facts_list",
        parameters=[FactListInput.schema()],
        responses=list_of(FactSerializer),
    )
    def get(self, request: Request) -> Response:
        """The newest first. `flagged` is those that await a review; `retirements/` retires one."""
        asked = FactListInput.read(request.query_params)
        page = page_of_facts(self.access, asked.view or View.ACTIVE, asked)
        return paged(request, page, FactSerializer)

    @extend_schema(
        request=FactInput.schema(), responses={201: WrittenFactSerializer, 200: WrittenSerializer}
    )
    def post(self, request: Request) -> Response:
        """Make a fact from a memory. A single-valued one retires the fact that it replaces."""
        asked = FactInput.read(request.data)
        arguments = self.access, asked.memory, asked.said, asked.lasting, asked.holds_from
        if asked.dry_run:
            return written(make_fact.preview(*arguments))
        done = make_fact(*arguments)
        return written(done, 201, **FactSerializer(one_fact(self.access, done.value)).data)


class OneFact(PairAPI):
    @extend_schema(responses=FactSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(FactSerializer(one_fact(self.access, id)).data)


class Keep(PairAPI):
    @extend_schema(request=None, responses=WrittenSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Take a flagged fact off the review list, and leave it as it is."""
        return written(keep_fact(self.access, id))


class Relations(PairAPI):
    @extend_schema(responses=list_of(RelationSerializer))
    def get(self, request: Request) -> Response:
        return paged(request, Page(list(RELATIONS.values())), RelationSerializer)
