from typing import Any

from rest_framework import serializers

from memory.recall.replay import Answer, Finding
from memory.recall.rules import Why
from memory.recall.search.hits import Hit, Match
from memory.ui.serializers import MemorySerializer


class GivenSerializer(serializers.Serializer[Finding]):
    ref = serializers.CharField()
    similarity = serializers.FloatField(allow_null=True, help_text="Its cosine, if it is near.")
    reason = serializers.SerializerMethodField()

    def get_reason(self, finding: Finding) -> str:
        return str(self.context["reasons"].of(finding))


class GivenNodeSerializer(GivenSerializer):
    score = serializers.FloatField()
    hop = serializers.SerializerMethodField()
    via = serializers.ListField(
        child=serializers.CharField(), help_text="The nodes that led here, the seed first."
    )
    through = serializers.SerializerMethodField(help_text="What each hop's edge was formed by.")

    def get_hop(self, finding: Finding) -> int:
        return len(finding.path)

    def get_through(self, finding: Finding) -> list[str]:
        return list(self.context["reasons"].through(finding))


class NearMissSerializer(GivenSerializer):
    why = serializers.ChoiceField(list(map(str, Why)))
    score = serializers.FloatField(allow_null=True)


class DiscussedSerializer(serializers.Serializer[Any]):
    entity = serializers.IntegerField(source="entity.pk")
    name = serializers.CharField(source="entity.name")
    facts = serializers.ListField(child=serializers.CharField())
    nodes = serializers.ListField(child=serializers.CharField())


class RecallSerializer(serializers.Serializer[Answer]):
    long_term = GivenNodeSerializer(many=True)
    short_term = GivenSerializer(many=True)
    near_misses = NearMissSerializer(many=True)
    by_entity = DiscussedSerializer(many=True, help_text="Novaberg does this since October 2026.")
    notice = serializers.CharField(help_text="Why short-term memory is missing, or empty.")


class FoundSerializer(MemorySerializer):
    match = serializers.ChoiceField(list(map(str, Match)))
    why = serializers.CharField()
    similarity = serializers.FloatField(allow_null=True)

    def to_representation(self, hit: Hit) -> dict[str, Any]:  # type: ignore[override]
        own = {"match": str(hit.match), "why": hit.why, "similarity": hit.similarity}
        return hit.memory.as_json() | own


class SearchSerializer(serializers.Serializer[Any]):
    results = FoundSerializer(many=True)
    corrected = serializers.CharField(allow_null=True, help_text="The query without its typo.")
    retired = serializers.IntegerField(help_text="Retired memories that match too, up to 100.")
    notice = serializers.CharField(help_text="Why some hits may be missing, or empty.")
