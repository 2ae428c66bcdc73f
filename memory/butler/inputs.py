"""Answers as the API and the pages send them."""

from typing import Any

from rest_framework import serializers

from memory.binding.inputs import MOST_MAGNETS, MagnetsInput, RefsInput
from memory.butler.decisions import DECIDE
from novaberg_admin.carriers import Axis
from novaberg_admin.web.inputs import Choice, OldInput

CONFIRM = "confirm"


def _axes() -> serializers.ListField:
    return serializers.ListField(
        child=Choice(list(map(str, Axis))),
        required=False,
        allow_empty=False,
        max_length=len(Axis) * 2,
        help_text="By default, all three.",
    )


def _keys(**options: Any) -> serializers.ListField:
    key = serializers.RegexField("^[0-9a-f]{12}$")
    return serializers.ListField(child=key, max_length=MOST_MAGNETS, **options)


class DecisionInput(RefsInput):
    decision = Choice(list(DECIDE))
    axes = _axes()


class RejectionInput(OldInput):
    ref = serializers.CharField(max_length=40)
    keys = _keys(allow_empty=False)


class AnswerInput(OldInput):
    decision = Choice([CONFIRM, *DECIDE])
    axes = _axes()
    rejected = _keys(required=False)
    seen_anchor = serializers.IntegerField(required=False, allow_null=True)


class AcceptedRow(MagnetsInput):
    ref = serializers.CharField(max_length=40)


def axes_of(validated: dict[str, Any]) -> list[Axis]:
    return [Axis(axis) for axis in validated.get("axes", Axis)]
