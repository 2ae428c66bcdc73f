from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    IntegerField,
    Serializer,
)

from memory.world.objects import Described, Value


class PropertyValueSerializer(Serializer[Value]):
    ref = CharField()
    value = CharField(source="row.value")
    active = BooleanField(source="row.active")
    timeline = IntegerField(source="anchor.pk", allow_null=True)
    written_at = DateTimeField(source="row.written_at")


class PropertySerializer(PropertyValueSerializer):
    name = CharField(source="row.name")
    replaced = PropertyValueSerializer(many=True, help_text="Earlier values, the newest first.")


class ObjectSerializer(Serializer[Described]):
    id = IntegerField(source="object.pk")
    ref = CharField()
    name = CharField(source="object.name")
    category = CharField(source="object.category", allow_null=True)
    entity = IntegerField(source="entity.pk", allow_null=True)
    properties = PropertySerializer(many=True)
    left_out = IntegerField(help_text="Values beyond those that are listed.")
