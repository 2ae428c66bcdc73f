"""What pages and the API may ask of the timeline."""

from typing import Any

from rest_framework import serializers

from novaberg_admin.web.inputs import Day, OldInput
from timeline.types import EDITABLE_TYPES, TYPES, Flags


class Filters(OldInput):
    type = serializers.ChoiceField(list(TYPES), required=False)
    flag = serializers.ChoiceField(Flags._fields, required=False)
    anchors = serializers.BooleanField(default=False, help_text="Whether to include anchors.")
    state = serializers.ChoiceField(["active", "retired"], default="active")


class Between(OldInput):
    """Adds `from` and `to`, of which the first can't be the name of an attribute."""

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {name: Day(required=False) for name in ("from", "to")}


class ImportInput(Between):
    type = serializers.ChoiceField(list(EDITABLE_TYPES), required=False, allow_blank=True)
    types = serializers.JSONField(
        required=False, help_text="A JSON object: the type by an event's key, from a dry run."
    )
    dry_run = serializers.BooleanField(default=False)
    progress = serializers.UUIDField(required=False, help_text="A token for the page's meter.")

    def validate_types(self, chosen: Any) -> Any:
        names = serializers.DictField(child=serializers.ChoiceField(list(EDITABLE_TYPES)))
        return names.run_validation(chosen)
