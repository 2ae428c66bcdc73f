from typing import Any, NamedTuple

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.entities import actions
from memory.entities.duplicates import duplicates
from memory.entities.finding import Named, entities_named, one_named, stored_entities, with_aliases
from memory.entities.serializers import (
    CollisionSerializer,
    DistinctInput,
    DuplicateSerializer,
    EntitiesInput,
    EntityInput,
    EntityListInput,
    EntityMergeInput,
    EntitySerializer,
    MergedSerializer,
    NameInput,
    NewEntityInput,
    TypeInput,
    WrittenEntitySerializer,
)
from novaberg_admin.access.grants import Access
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, paged, written
from novaberg_admin.web.paging import Paging, page_of_list, page_of_rows


class _Pair(NamedTuple):
    entities: list[Named]
    reason: str


class Entities(PairAPI):
    @extend_schema(
        operation_id="entities_list",
        parameters=[EntityListInput.schema()],
        responses=list_of(EntitySerializer),
    )
    def get(self, request: Request) -> Response:
        """The entities that the account sees, the oldest first. `q` looks in names and aliases."""
        asked = EntityListInput.read(request.query_params)
        found = entities_named(self.access, asked.q, asked.active)
        if asked.type:
            found = found.filter(type=asked.type.lower())
        page = page_of_rows(found, asked, "pk")
        return paged(request, page.showing(with_aliases(self.access, page.items)), EntitySerializer)

    @extend_schema(request=NewEntityInput.schema(), responses={201: WrittenEntitySerializer})
    def post(self, request: Request) -> Response:
        """409 if an active entity has the name, with its id as `existing` if it is visible."""
        asked = NewEntityInput.read(request.data)
        done = actions.create_entity(self.access, asked.name, asked.type, asked.summary)
        return written(done, 201, **_one(self.access, done.value))


class OneEntity(PairAPI):
    @extend_schema(responses=EntitySerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(_one(self.access, id))

    @extend_schema(request=EntityInput.schema(), responses=WrittenEntitySerializer)
    def patch(self, request: Request, id: int) -> Response:
        asked = EntityInput.read(request.data)
        done = actions.edit_entity(
            self.access, id, asked.name, asked.type, asked.new_summary, asked.active
        )
        return written(done, **_one(self.access, id))


class Aliases(PairAPI):
    @extend_schema(request=NameInput.schema(), responses=WrittenEntitySerializer)
    def post(self, request: Request, id: int) -> Response:
        done = actions.add_alias(self.access, id, NameInput.read(request.data).name)
        return written(done, **_one(self.access, id))

    @extend_schema(parameters=[NameInput.schema()], responses={200: WrittenEntitySerializer})
    def delete(self, request: Request, id: int) -> Response:
        done = actions.remove_alias(self.access, id, NameInput.read(request.query_params).name)
        return written(done, **_one(self.access, id))


class Merge(PairAPI):
    @extend_schema(request=EntityMergeInput.schema(), responses=MergedSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Merge the sources into this entity, in all of the user's pairs.

        Where single-valued facts collide and `keep_facts` doesn't say which stays, the answer
        is 409 with `collisions`. A dry run lists them too.
        """
        asked = EntityMergeInput.read(request.data)
        arguments = self.access, id, asked.sources, asked.keep_facts
        if not asked.dry_run:
            return written(actions.merge_entities(*arguments), collisions=[])
        previewed, collisions = actions.preview_merge(*arguments)
        return written(previewed, collisions=CollisionSerializer(collisions, many=True).data)


class Types(PairAPI):
    @extend_schema(request=TypeInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Give several entities one type."""
        asked = TypeInput.read(request.data)
        run = actions.set_type.preview if asked.dry_run else actions.set_type
        return written(run(self.access, asked.entities, asked.type))


class Retirements(PairAPI):
    @extend_schema(request=EntitiesInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Retire entities and the facts about them. Memories stay, and lose the link."""
        asked = EntitiesInput.read(request.data)
        run = actions.retire_entities.preview if asked.dry_run else actions.retire_entities
        return written(run(self.access, asked.entities))


class Duplicates(PairAPI):
    @extend_schema(parameters=[Paging.schema()], responses=list_of(DuplicateSerializer))
    def get(self, request: Request) -> Response:
        """Pairs of entities that are probably one, the surest first."""
        paging = Paging.read(request.query_params)
        page = page_of_list(duplicates(self.access), paging, lambda pair: pair.place)
        stored = stored_entities(self.access, [pk for pair in page.items for pk in pair.ids])
        named = {each.entity.pk: each for each in with_aliases(self.access, stored)}
        pairs = (_Pair([named[pk] for pk in pair.ids], pair.reason) for pair in page.items)
        return paged(request, page.showing(pairs), DuplicateSerializer)


class Distinct(PairAPI):
    @extend_schema(request=DistinctInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Stop offering two entities as duplicates."""
        pair = DistinctInput.read(request.data).entities
        return written(actions.mark_distinct(self.access, *pair))


def _one(access: Access, entity_id: int) -> dict[str, Any]:
    return EntitySerializer(one_named(access, entity_id)).data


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
