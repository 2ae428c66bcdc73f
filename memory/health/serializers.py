from typing import Annotated

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from memory.health.report import Tally
from memory.health.subjects import Subject
from novaberg_admin.journal.draft import MOST_ROWS
from novaberg_admin.web.api import WrittenSerializer
from novaberg_admin.web.inputs import Input

_NONE_SELECTED = dict.fromkeys(["required", "null"], _("Select at least one finding."))


class _Ids(serializers.ListField):
    child = serializers.CharField(max_length=200)


class RepairInput(Input):
    findings: Annotated[
        list[str] | None,
        _Ids(max_length=MOST_ROWS, help_text="Left out: all whose answer is certain."),
    ] = None
    dry_run: Annotated[bool, serializers.BooleanField()] = False


class DismissalInput(Input):
    findings: Annotated[
        list[str],
        _Ids(max_length=MOST_ROWS, error_messages=_NONE_SELECTED),
    ]


class TallySerializer(serializers.Serializer[Tally]):
    check = serializers.CharField(source="check.name")
    title = serializers.CharField(source="check.title")
    count = serializers.IntegerField(source="found")
    certain = serializers.IntegerField(help_text="How many of them a repair would put right.")
    repairable = serializers.BooleanField(
        source="certain", help_text="Whether `certain` is above zero."
    )


class FindingSerializer(serializers.Serializer[Subject]):
    id = serializers.CharField(source="finding.id")
    ref = serializers.CharField(source="finding.ref")
    text = serializers.CharField(source="caption.text")
    problem = serializers.CharField(source="finding.problem")
    remedy = serializers.CharField(source="finding.remedy", allow_null=True)
    certain = serializers.BooleanField(source="finding.certain")


class RepairedSerializer(WrittenSerializer):
    repaired = serializers.IntegerField()
    remaining = serializers.IntegerField(help_text="Findings beyond what one change can take.")
