"""Memories in the API."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.query.memories import Memory
from memory.stores import hashes
from novaberg_admin.web.api import next_url
from novaberg_admin.web.paging import Page


class MemorySerializer(serializers.Serializer[None]):
    ref = serializers.CharField()
    store = serializers.CharField()
    text = serializers.CharField(help_text="It begins with the title, on a line of its own.")
    title = serializers.CharField(allow_null=True)
    written_at = serializers.DateTimeField()
    entities = serializers.ListField(child=serializers.IntegerField())
    timeline = serializers.IntegerField(allow_null=True)
    themes = serializers.ListField(child=serializers.CharField())
    active = serializers.BooleanField()
    shared = serializers.BooleanField(help_text="It may stem from any of the user's characters.")
    observer = serializers.CharField(allow_null=True)
    emotion = serializers.CharField(allow_null=True)
    arousal = serializers.FloatField(allow_null=True)
    weight = serializers.FloatField(
        allow_null=True, help_text="Of a long-term memory, as it has faded to by now."
    )
    pinned = serializers.BooleanField(help_text="It never fades.")
    expires_at = serializers.DateTimeField(allow_null=True)


def paged_memories(request: Request, page: Page[Memory]) -> Response:
    """Lists are long and asked for often, so a memory serialises itself."""
    answer = {
        "results": [memory.as_json() for memory in page.items],
        "next": next_url(request, page.next),
    }
    if notice := hashes.notice():
        answer["notice"] = notice
    return Response(answer)
