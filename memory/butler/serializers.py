"""Suggestions in the API."""

from typing import Any

from rest_framework import serializers

from memory.butler.suggestions.suggestion import Suggestion
from novaberg_admin.carriers import Axis
from timeline.periods import Precision


class SuggestionSerializer(serializers.Serializer[Suggestion]):
    reason = serializers.CharField()
    sure = serializers.BooleanField()
    key = serializers.CharField(help_text="Names it in a rejection.")
    spans = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="The words that caused it: start and end in the memory's text, in code points.",
    )


class EntitySuggestionSerializer(SuggestionSerializer):
    id = serializers.IntegerField(allow_null=True, help_text="Null if it is still to be created.")
    name = serializers.CharField(source="label")


class TimeSuggestionSerializer(SuggestionSerializer):
    start = serializers.DateTimeField(source="period.start")
    end = serializers.DateTimeField(source="period.end", allow_null=True)
    precision = serializers.ChoiceField(Precision.values, source="period.precision")
    timeline = serializers.IntegerField(
        source="entry_id", allow_null=True, help_text="The entry, if there is one."
    )
    label: Any = serializers.CharField()


class ThemeSuggestionSerializer(SuggestionSerializer):
    name = serializers.CharField(source="label")


class SuggestionsSerializer(serializers.Serializer[dict[Axis, list[Suggestion]]]):
    entities = EntitySuggestionSerializer(source=Axis.ENTITY, many=True)
    times = TimeSuggestionSerializer(source=Axis.TIME, many=True)
    themes = ThemeSuggestionSerializer(source=Axis.THEME, many=True)
