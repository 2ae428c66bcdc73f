from collections.abc import Sequence
from typing import Any, NamedTuple

from rest_framework import serializers

from memory.conversations.utterances import LIVE, LOG, FlawCount, Reason
from memory.emotion.direction import Direction
from memory.emotion.replay import Step

PLACES = 6


class Replayed(NamedTuple):
    source: str
    turns: Sequence[Step]
    skipped: Sequence[FlawCount]
    assumed: Sequence[FlawCount]
    next: str | None


class _TextOrNull(serializers.CharField):
    def get_attribute(self, instance: Any) -> Any:
        return super().get_attribute(instance) or None


class TurnSerializer(serializers.Serializer[Step]):
    at = serializers.DateTimeField(source="spoken.turn.at", allow_null=True)
    emotion = serializers.CharField(
        source="spoken.feeling.emotion.name", help_text="After synonyms are resolved."
    )
    arousal = serializers.FloatField(source="spoken.feeling.arousal")
    weights = serializers.SerializerMethodField(help_text="After this turn.")
    arousals = serializers.SerializerMethodField(help_text="By emotion.")
    direction = serializers.ChoiceField(Direction.values)
    speech_style = _TextOrNull(source="spoken.turn.record.style", allow_null=True)

    def get_weights(self, step: Step) -> dict[str, float]:
        return {each.emotion.name: round(each.weight, PLACES) for each in step.weights}

    def get_arousals(self, step: Step) -> dict[str, float]:
        return {each.emotion.name: round(each.arousal, PLACES) for each in step.weights}


class FlawSerializer(serializers.Serializer[FlawCount]):
    reason = serializers.ChoiceField(Reason.values, source="flaw.reason")
    name = _TextOrNull(source="flaw.name", allow_null=True)
    count = serializers.IntegerField(source="number")


class ReplaySerializer(serializers.Serializer[Replayed]):
    turns = TurnSerializer(many=True)
    skipped = FlawSerializer(many=True, help_text="Turns that were left out.")
    assumed = FlawSerializer(many=True, help_text="Turns that were replayed with defaults.")
    next = serializers.CharField(allow_null=True)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"source": serializers.ChoiceField([LIVE, LOG])}
