from dataclasses import dataclass
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from memory.conversations.origins import Remembered
from memory.conversations.reading import Conversation, Hit


@dataclass(frozen=True, kw_only=True)
class Transcript(Conversation):
    turns: list[Remembered]
    next: str | None
    previous: str | None


class _Ref(serializers.CharField):
    def to_representation(self, value: Any) -> str:
        return str(value.ref)


class SaidSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(
        source="turn.id", allow_null=True, help_text="Null until Novaberg has logged the turn."
    )
    turn_id = serializers.CharField(source="turn.turn_id", help_text="Novaberg's name for it.")
    at = serializers.DateTimeField(source="turn.at", allow_null=True)
    user = serializers.CharField(source="turn.prompt", help_text="Empty for an impulse.")
    character = serializers.CharField(source="turn.response")
    origin = serializers.SerializerMethodField()

    @extend_schema_field(serializers.ChoiceField(["user", "impulse"]))
    def get_origin(self, said: Remembered | Hit) -> str:
        return "impulse" if said.turn.is_impulse else "user"


class HitSerializer(SaidSerializer):
    conversation = serializers.IntegerField(source="conversation_id")


class RememberedTurnSerializer(SaidSerializer):
    made = serializers.ListField(child=_Ref())
    recalled = serializers.ListField(
        child=_Ref(), allow_null=True, help_text="Null where the log doesn't say."
    )


class ConversationSerializer(serializers.Serializer[Conversation]):
    id = serializers.IntegerField(help_text="That of its first turn, or 0 while none is logged.")
    began = serializers.DateTimeField()
    ended = serializers.DateTimeField()
    length = serializers.IntegerField(help_text="The number of its turns.")
    live = serializers.BooleanField(source="is_live")


class TranscriptSerializer(ConversationSerializer):
    turns = RememberedTurnSerializer(many=True)
    next = serializers.CharField(allow_null=True)
    previous = serializers.CharField(allow_null=True)
