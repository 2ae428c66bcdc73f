from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.health.actions import dismiss, repair_of
from memory.health.checks import CHECKS
from memory.health.report import check_named, open_findings, tallies
from memory.health.subjects import Subject, in_order, subjects
from memory.stores.refs import MOST_REFS
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, listed, written
from novaberg_admin.web.inputs import OldInput, OldPaging, valid

_CHECK = OpenApiParameter("check", str, OpenApiParameter.PATH, enum=list(CHECKS))


class TallySerializer(serializers.Serializer[None]):
    check = serializers.CharField()
    title = serializers.CharField()
    count = serializers.IntegerField()
    certain = serializers.IntegerField(help_text="How many of them a repair would put right.")
    repairable = serializers.BooleanField(help_text="Whether `certain` is above zero.")


class FindingSerializer(serializers.Serializer[None]):
    id = serializers.CharField()
    ref = serializers.CharField()
    text = serializers.CharField()
    problem = serializers.CharField()
    remedy = serializers.CharField(allow_null=True)
    certain = serializers.BooleanField()


class RepairedSerializer(WrittenSerializer):
    repaired = serializers.IntegerField()


def _ids(**options: Any) -> serializers.ListField:
    child = serializers.CharField(max_length=200)
    return serializers.ListField(child=child, max_length=MOST_REFS, **options)


class RepairInput(OldInput):
    findings = _ids(required=False, help_text="Left out: all whose answer is certain.")
    dry_run = serializers.BooleanField(default=False)


class DismissalInput(OldInput):
    findings = _ids(allow_empty=False)


class Health(PairAPI):
    @extend_schema(operation_id="health_list", responses=list_of(TallySerializer))
    def get(self, request: Request) -> Response:
        """Every check, run now."""
        results = [
            {
                "check": check.name,
                "title": check.title,
                "count": found,
                "certain": certain,
                "repairable": certain > 0,
            }
            for check, found, certain in tallies(self.access)
        ]
        return listed(request, results, None)


class Findings(PairAPI):
    @extend_schema(parameters=[_CHECK, OldPaging], responses=list_of(FindingSerializer))
    def get(self, request: Request, check: str) -> Response:
        """What one check finds."""
        paging = valid(OldPaging, request.query_params)
        findings = in_order(open_findings(self.access, check_named(check)))
        left = [finding for finding in findings if finding.id > paging.get("cursor", "")]
        page = left[: paging["limit"]]
        cursor = page[-1].id if len(left) > len(page) else None
        return listed(request, list(map(_as_json, subjects(self.access, page))), cursor)


class Repairs(PairAPI):
    @extend_schema(parameters=[_CHECK], request=RepairInput, responses=RepairedSerializer)
    def post(self, request: Request, check: str) -> Response:
        """Repair up to 10,000 findings as one change. Naming a finding confirms its remedy."""
        repair, asked = repair_of(check_named(check)), valid(RepairInput, request.data)
        done = (repair.preview if asked["dry_run"] else repair)(self.access, asked.get("findings"))
        return written(done, repaired=len(done.value))


class Dismissals(PairAPI):
    @extend_schema(parameters=[_CHECK], request=DismissalInput, responses=WrittenSerializer)
    def post(self, request: Request, check: str) -> Response:
        """Leave findings as they are, and stop counting them."""
        picked = valid(DismissalInput, request.data)["findings"]
        return written(dismiss(self.access, check_named(check), picked))


def _as_json(subject: Subject) -> dict[str, Any]:
    shown = ("id", "ref", "problem", "remedy", "certain")
    return {name: getattr(subject.finding, name) for name in shown} | {"text": subject.caption.text}


urlpatterns = [
    path("health/", Health.as_view(), name="api-health"),
    path("health/<slug:check>/", Findings.as_view(), name="api-health-check"),
    path("health/<slug:check>/repair/", Repairs.as_view(), name="api-health-repair"),
    path("health/<slug:check>/dismissals/", Dismissals.as_view(), name="api-health-dismissals"),
]
