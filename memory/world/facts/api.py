from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.stores.relations import RELATIONS, Relation
from memory.world.facts import review
from memory.world.facts.making import Party, Statement, make_fact
from memory.world.inputs import DryRun
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, listed, written
from novaberg_admin.web.inputs import Choice, Id, OldIdPaging, valid


class FactListInput(OldIdPaging):
    view = Choice(review.View.values, default=review.View.ACTIVE.value)


@extend_schema_field({"oneOf": [{"type": "integer"}, {"type": "string"}]})
class PartyField(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Party:
        field = serializers.CharField() if isinstance(data, str) else Id()
        party: Party = field.run_validation(data)
        return party


class FactInput(DryRun):
    memory = serializers.CharField(max_length=40, help_text="The ref of the memory that says it.")
    subject = PartyField(help_text="An entity's id, or a name to find or create one by.")
    relation = serializers.CharField(max_length=255)
    object = PartyField(required=False, allow_null=True, help_text="Like the subject.")
    value = serializers.CharField(required=False, allow_null=True, allow_blank=True)
    lasting = serializers.BooleanField(
        default=False, help_text="It will matter later, whatever the substance filter says."
    )


class FactSerializer(serializers.Serializer[None]):
    id = serializers.IntegerField()
    ref = serializers.CharField()
    text = serializers.CharField()
    subject = serializers.IntegerField()
    relation = serializers.CharField()
    object = serializers.IntegerField(allow_null=True)
    value = serializers.CharField(allow_null=True)
    active = serializers.BooleanField()
    kept = serializers.BooleanField()
    flags = inline_serializer(
        "Flag", {"filter": serializers.CharField(), "reason": serializers.CharField()}, many=True
    )
    written_at = serializers.DateTimeField()


class WrittenFactSerializer(FactSerializer, WrittenSerializer):
    pass


class RelationSerializer(serializers.Serializer[Relation]):
    name = serializers.CharField()
    object_type = serializers.CharField(allow_null=True, help_text="Null for a plain value.")
    single_valued = serializers.BooleanField()


class Facts(PairAPI):
    @extend_schema(
        operation_id="facts_list", parameters=[FactListInput], responses=list_of(FactSerializer)
    )
    def get(self, request: Request) -> Response:
        """The newest first. `flagged` is those that await a review; `retirements/` retires one."""
        asked = valid(FactListInput, request.query_params)
        ids, limit = review.fact_ids(self.access, asked["view"]), asked["limit"]
        ids = [pk for pk in ids if pk < asked["cursor"]] if "cursor" in asked else ids
        results = [found.as_json() for found in review.reviewed(self.access, ids[:limit])]
        return listed(request, results, ids[limit - 1] if len(ids) > limit else None)

    @extend_schema(
        request=FactInput, responses={201: WrittenFactSerializer, 200: WrittenSerializer}
    )
    def post(self, request: Request) -> Response:
        """Make a fact from a memory. A single-valued one retires the fact that it replaces."""
        asked = valid(FactInput, request.data)
        said = Statement(
            asked["subject"], asked["relation"], asked.get("object"), asked.get("value")
        )
        arguments = self.access, asked["memory"], said, asked["lasting"]
        if asked["dry_run"]:
            return written(make_fact.preview(*arguments))
        done = make_fact(*arguments)
        return written(done, 201, **review.one_fact(self.access, done.value).as_json())


class OneFact(PairAPI):
    @extend_schema(responses=FactSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(review.one_fact(self.access, id).as_json())


class Keep(PairAPI):
    @extend_schema(request=None, responses=WrittenSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Take a flagged fact off the review list, and leave it as it is."""
        return written(review.keep_fact(self.access, id))


class Relations(PairAPI):
    @extend_schema(responses=list_of(RelationSerializer))
    def get(self, request: Request) -> Response:
        return listed(request, [RelationSerializer(r).data for r in RELATIONS.values()], None)


urlpatterns = [
    path("", Facts.as_view(), name="api-facts"),
    path("relations/", Relations.as_view(), name="api-relations"),
    path("<int:id>/", OneFact.as_view(), name="api-fact"),
    path("<int:id>/keep/", Keep.as_view(), name="api-fact-keep"),
]
