"""A bundle's counts in the API."""

from typing import Any

from rest_framework.serializers import CharField, IntegerField, Serializer, SerializerMethodField


class _Count(Serializer[Any]):
    # Each serialises a pair of a value and its count.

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
    month = SerializerMethodField(help_text="Such as 2026-06.")

    def get_month(self, counted: dict[str, Any]) -> str:
        return f"{counted['value'].year:04}-{counted['value']:%m}"


class FacetsSerializer(Serializer[Any]):
    total = IntegerField()
    stores = StoreCountSerializer(many=True)
    entities = EntityCountSerializer(many=True)
    themes = ThemeCountSerializer(many=True)
    anchor_months = MonthCountSerializer(many=True)
    written_months = MonthCountSerializer(many=True)
