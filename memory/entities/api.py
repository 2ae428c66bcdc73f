from collections.abc import Sequence
from typing import Any

from django.urls import path
from django.utils.timezone import localtime
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.entities import editing, inputs
from memory.entities.duplicates import duplicates, mark_distinct
from memory.entities.finding import entities_named
from memory.entities.likeness import Reason
from memory.entities.merging import merge_entities, preview_merge
from memory.entities.naming import create_entity
from memory.stores.models import Entity
from memory.world.inputs import DryRun, SearchPaging, by_id, by_position, ids
from novaberg_admin.access.grants import Access
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, listed, written
from novaberg_admin.web.inputs import OldIdPaging, valid, without_blanks


class EntityListInput(SearchPaging):
    type = serializers.CharField(required=False, max_length=50)
    active = serializers.BooleanField(default=True)


class EntityMergeInput(DryRun):
    sources = ids(allow_empty=False)
    keep_facts = ids(default=list, help_text="Of each collision, the fact that stays.")


class EntitySerializer(serializers.Serializer[None]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    type = serializers.CharField()
    summary = serializers.CharField(allow_null=True)
    aliases = serializers.ListField(child=serializers.CharField())
    active = serializers.BooleanField()
    written_at = serializers.DateTimeField()


class WrittenEntitySerializer(EntitySerializer, WrittenSerializer):
    pass


class CollisionSerializer(serializers.Serializer[None]):
    character_id = serializers.CharField()
    relation = serializers.CharField()
    facts = inline_serializer(
        "RivalFact", {"id": serializers.IntegerField(), "text": serializers.CharField()}, many=True
    )


class MergedSerializer(WrittenSerializer):
    collisions = CollisionSerializer(many=True)


class DuplicateSerializer(serializers.Serializer[None]):
    entities = EntitySerializer(many=True, help_text="Two, the likelier target of a merge first.")
    reason = serializers.ChoiceField(Reason.values)


class Entities(PairAPI):
    @extend_schema(
        operation_id="entities_list",
        parameters=[EntityListInput],
        responses=list_of(EntitySerializer),
    )
    def get(self, request: Request) -> Response:
        """The user's entities, the oldest first. `q` looks in names and aliases."""
        asked = valid(EntityListInput, without_blanks(request.query_params).dict())
        found = entities_named(self.access, asked["q"], asked["active"])
        if "type" in asked:
            found = found.filter(type=asked["type"].lower())
        entities, cursor = by_id(found, asked)
        return listed(request, _as_json(self.access, entities), cursor)

    @extend_schema(request=inputs.NewEntityInput, responses={201: WrittenEntitySerializer})
    def post(self, request: Request) -> Response:
        """409 if an active entity has the name, with its id as `existing`."""
        done = create_entity(self.access, **valid(inputs.NewEntityInput, request.data))
        return written(done, 201, **_one(self.access, done.value))


class OneEntity(PairAPI):
    @extend_schema(responses=EntitySerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(_one(self.access, id))

    @extend_schema(request=inputs.EntityInput, responses=WrittenEntitySerializer)
    def patch(self, request: Request, id: int) -> Response:
        done = editing.edit_entity(self.access, id, **valid(inputs.EntityInput, request.data))
        return written(done, **_one(self.access, id))


class Aliases(PairAPI):
    @extend_schema(request=inputs.NameInput, responses=WrittenEntitySerializer)
    def post(self, request: Request, id: int) -> Response:
        done = editing.add_alias(self.access, id, **valid(inputs.NameInput, request.data))
        return written(done, **_one(self.access, id))

    @extend_schema(parameters=[inputs.NameInput], responses={200: WrittenEntitySerializer})
    def delete(self, request: Request, id: int) -> Response:
        asked = valid(inputs.NameInput, request.query_params)
        return written(editing.remove_alias(self.access, id, **asked), **_one(self.access, id))


class Merge(PairAPI):
    @extend_schema(request=EntityMergeInput, responses=MergedSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Merge the sources into this entity, in all of the user's pairs.

        Where single-valued facts collide and `keep_facts` doesn't say which stays, the answer
        is 409 with `collisions`. A dry run lists them too.
        """
        asked = valid(EntityMergeInput, request.data)
        arguments = self.access, id, asked["sources"], asked["keep_facts"]
        if not asked["dry_run"]:
            return written(merge_entities(*arguments), collisions=[])
        previewed, collisions = preview_merge(*arguments)
        return written(previewed, collisions=[collision.as_json() for collision in collisions])


class Types(PairAPI):
    @extend_schema(request=inputs.TypeInput, responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Give several entities one type."""
        asked = valid(inputs.TypeInput, request.data)
        run = editing.set_type.preview if asked["dry_run"] else editing.set_type
        return written(run(self.access, asked["entities"], asked["type"]))


class Retirements(PairAPI):
    @extend_schema(request=inputs.EntitiesInput, responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Retire entities and the facts about them. Memories stay, and lose the link."""
        asked = valid(inputs.EntitiesInput, request.data)
        run = editing.retire_entities.preview if asked["dry_run"] else editing.retire_entities
        return written(run(self.access, asked["entities"]))


class Duplicates(PairAPI):
    @extend_schema(parameters=[OldIdPaging], responses=list_of(DuplicateSerializer))
    def get(self, request: Request) -> Response:
        """Pairs of entities that are probably one, the surest first."""
        pairs, cursor = by_position(
            duplicates(self.access), valid(OldIdPaging, request.query_params)
        )
        stored = Entity.objects.of(self.access).filter(pk__in=[pk for p in pairs for pk in p.ids])
        shown = {entity["id"]: entity for entity in _as_json(self.access, list(stored))}
        results = [{"entities": [shown[pk] for pk in p.ids], "reason": p.reason} for p in pairs]
        return listed(request, results, cursor)


class Distinct(PairAPI):
    @extend_schema(request=inputs.DistinctInput, responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Stop offering two entities as duplicates."""
        pair = valid(inputs.DistinctInput, request.data)["entities"]
        return written(mark_distinct(self.access, *pair))


def _one(access: Access, entity_id: int) -> dict[str, Any]:
    return _as_json(access, editing.stored_entities(access, [entity_id]))[0]


def _as_json(access: Access, entities: Sequence[Entity]) -> list[dict[str, Any]]:
    aliases = editing.other_names(access, entities)
    return [
        {
            "id": entity.pk,
            "name": entity.name,
            "type": entity.type,
            "summary": entity.summary,
            "aliases": aliases[entity.pk],
            "active": entity.active,
            "written_at": localtime(entity.written_at),
        }
        for entity in entities
    ]


urlpatterns = [
    path("entities/", Entities.as_view(), name="api-entities"),
    path("entities/types/", Types.as_view(), name="api-entity-types"),
    path("entities/retirements/", Retirements.as_view(), name="api-entity-retirements"),
    path("entities/duplicates/", Duplicates.as_view(), name="api-duplicates"),
    path("entities/distinct/", Distinct.as_view(), name="api-entities-distinct"),
    path("entities/<int:id>/", OneEntity.as_view(), name="api-entity"),
    path("entities/<int:id>/aliases/", Aliases.as_view(), name="api-aliases"),
    path("entities/<int:id>/merge/", Merge.as_view(), name="api-entity-merge"),
]
