from typing import Any

from django.urls import path
from django.utils.timezone import localtime
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.stores.declared import OBJECTS, PROPERTIES
from memory.world.inputs import SearchPaging, by_id
from memory.world.objects.reading import Described, Value, described, objects_named, one_object
from novaberg_admin.web.api import PairAPI, list_of, listed
from novaberg_admin.web.inputs import valid


class PropertyValueSerializer(serializers.Serializer[None]):
    ref = serializers.CharField()
    value = serializers.CharField()
    active = serializers.BooleanField()
    timeline = serializers.IntegerField(allow_null=True)
    written_at = serializers.DateTimeField()


class PropertySerializer(PropertyValueSerializer):
    name = serializers.CharField()
    replaced = PropertyValueSerializer(many=True, help_text="Earlier values, the newest first.")


class ObjectSerializer(serializers.Serializer[None]):
    id = serializers.IntegerField()
    ref = serializers.CharField()
    name = serializers.CharField()
    category = serializers.CharField(allow_null=True)
    entity = serializers.IntegerField(allow_null=True)
    properties = PropertySerializer(many=True)
    left_out = serializers.IntegerField(help_text="Values beyond those that are listed.")


class Objects(PairAPI):
    @extend_schema(
        operation_id="objects_list", parameters=[SearchPaging], responses=list_of(ObjectSerializer)
    )
    def get(self, request: Request) -> Response:
        """The oldest first. `bindings/` sets an object's entity and a property's time."""
        asked = valid(SearchPaging, request.query_params)
        objects, cursor = by_id(objects_named(self.access, asked["q"]), asked)
        return listed(request, list(map(_object, described(self.access, objects))), cursor)


class OneObject(PairAPI):
    @extend_schema(responses=ObjectSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(_object(one_object(self.access, id)))


def _object(found: Described) -> dict[str, Any]:
    return {
        "id": found.object.pk,
        "ref": f"{OBJECTS.name}:{found.object.pk}",
        "name": found.object.name,
        "category": found.object.category,
        "entity": found.entity and found.entity.pk,
        "properties": [
            {"name": latest.row.name, **_value(latest), "replaced": list(map(_value, earlier))}
            for latest, *earlier in found.properties
        ],
        "left_out": found.left_out,
    }


def _value(value: Value) -> dict[str, Any]:
    return {
        "ref": f"{PROPERTIES.name}:{value.row.pk}",
        "value": value.row.value,
        "active": value.row.active,
        "timeline": value.anchor and value.anchor.pk,
        "written_at": localtime(value.row.written_at),
    }


urlpatterns = [
    path("", Objects.as_view(), name="api-objects"),
    path("<int:id>/", OneObject.as_view(), name="api-object"),
]
