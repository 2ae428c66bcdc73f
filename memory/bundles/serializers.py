"""A bundle's counts in the API."""

from typing import Any

from rest_framework.serializers import CharField, DateField, IntegerField, Serializer


class _Count(Serializer[Any]):
    """Each serialises a pair of a value and its count."""

    def to_representation(self, instance: tuple[Any, int]) -> dict[str, Any]:
        value, count = instance
        return super().to_representation({"value": value, "count": count})

    count = IntegerField()


class StoreCountSerializer(_Count):
    store = CharField(source="value")


class EntityCountSerializer(_Count):
    id = IntegerField(source="value.pk")
    name = CharField(source="value.name")


class ThemeCountSerializer(_Count):
    name = CharField(source="value")


class MonthCountSerializer(_Count):
    month = DateField(source="value", format="%Y-%m")


class FacetsSerializer(Serializer[Any]):
    total = IntegerField()
    stores = StoreCountSerializer(many=True)
    entities = EntityCountSerializer(many=True)
    themes = ThemeCountSerializer(many=True)
    anchor_months = MonthCountSerializer(many=True)
    written_months = MonthCountSerializer(many=True)
