"""A pair's open findings, and their counts."""

from typing import NamedTuple

from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.health.checks import CHECKS
from memory.health.findings import Check, Finding
from memory.health.models import Dismissal
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.errors import Missing
from novaberg_admin.journal.models import Change

DISMISSED = gettext_noop("Left findings as they are")
_OWN_ACTIONS = [DISMISSED, *(check.repair.label for check in CHECKS.values() if check.repair)]


class Tally(NamedTuple):
    check: Check
    found: int
    certain: int
    """How many of them a repair puts right without asking."""


def check_named(name: str) -> Check:
    if name not in CHECKS:
        raise Missing(_("There is no such check."))
    return CHECKS[name]


def open_findings(access: Access, check: Check) -> list[Finding]:
    findings = list(check.find(access))
    dismissals = Dismissal.objects.of(access).filter(check_name=check.name, active=True)
    if findings and (left := set(dismissals.values_list("finding", flat=True))):
        return [finding for finding in findings if finding.id not in left]
    return findings


def tallies(access: Access) -> list[Tally]:
    """Every check, run now."""
    found = ((check, open_findings(access, check)) for check in CHECKS.values())
    return [Tally(check, len(rows), sum(row.certain for row in rows)) for check, rows in found]


def total(access: Access) -> int:
    """It follows a repair at once. After other changes, a large store is counted again aside."""
    repairs = Change.objects.of_user(access.user_id).filter(action__in=_OWN_ACTIONS)
    key = ("health", access.key, repairs.aggregate(last=Max("pk"))["last"])
    return remember(access.user_id, key, lambda: sum(t.found for t in tallies(access)), lazy=True)
