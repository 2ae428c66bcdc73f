from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.health.actions import dismiss, repair
from memory.health.checks import CHECKS
from memory.health.report import check_named, open_findings, tallies
from memory.health.serializers import (
    DismissalInput,
    FindingSerializer,
    RepairedSerializer,
    RepairInput,
    TallySerializer,
)
from memory.health.subjects import page_of_findings
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, paged, written
from novaberg_admin.web.paging import Page, Paging

_CHECK = OpenApiParameter("check", str, OpenApiParameter.PATH, enum=list(CHECKS))


class Health(PairAPI):
    @extend_schema(operation_id="health_list", responses=list_of(TallySerializer))
    def get(self, request: Request) -> Response:
        """Every check, run now."""
        return paged(request, Page(tallies(self.access)), TallySerializer)


class Findings(PairAPI):
    @extend_schema(parameters=[_CHECK, Paging.schema()], responses=list_of(FindingSerializer))
    def get(self, request: Request, check: str) -> Response:
        """What one check finds."""
        findings = open_findings(self.access, check_named(check))
        page = page_of_findings(self.access, findings, Paging.read(request.query_params))
        return paged(request, page, FindingSerializer)


class Repairs(PairAPI):
    @extend_schema(parameters=[_CHECK], request=RepairInput.schema(), responses=RepairedSerializer)
    def post(self, request: Request, check: str) -> Response:
        """Repair up to 10,000 findings as one change. Naming a finding confirms its remedy."""
        asked = RepairInput.read(request.data)
        done = repair(self.access, check_named(check), asked.findings, asked.dry_run)
        return written(done, repaired=len(done.value.findings), remaining=done.value.remaining)


class Dismissals(PairAPI):
    @extend_schema(
        parameters=[_CHECK], request=DismissalInput.schema(), responses=WrittenSerializer
    )
    def post(self, request: Request, check: str) -> Response:
        """Leave findings as they are, and stop counting them."""
        picked = DismissalInput.read(request.data).findings
        return written(dismiss(self.access, check_named(check), picked))


urlpatterns = [
    path("health/", Health.as_view(), name="api-health"),
    path("health/<slug:check>/", Findings.as_view(), name="api-health-check"),
    path("health/<slug:check>/repair/", Repairs.as_view(), name="api-health-repair"),
    path("health/<slug:check>/dismissals/", Dismissals.as_view(), name="api-health-dismissals"),
]
