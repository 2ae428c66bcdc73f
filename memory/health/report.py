"""A pair's open findings, and their counts."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from django.utils.timezone import now
from django.utils.translation import gettext, gettext_lazy

from memory.dismissals.kinds import DismissalKind, Subject
from memory.dismissals.models import Dismissal
from memory.health.checks import CHECKS, edges
from memory.health.findings import Check, Finding
from memory.meaning.models import Renewal
from memory.stores.models import Edge, Node
from novaberg_admin import versions
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import Counted, Tables, at_hand
from novaberg_admin.errors import Missing
from novaberg_admin.journal.tables import Caption, register
from timeline.models import Entry


class Tally(NamedTuple):
    check: Check
    found: int
    certain: int
    """How many of them a repair puts right without asking."""


def _described(access: Access, subjects: Collection[Subject]) -> dict[Subject, Caption]:
    return {
        (name, finding): Caption(str(CHECKS[name].title), access.url("health-check", name))
        for name, finding in subjects
    }


DISMISSALS = register(
    DismissalKind(name="dismissal", label=gettext_lazy("Left as it is"), describe=_described)
)


def check_named(name: str) -> Check:
    if name not in CHECKS:
        raise Missing(gettext("There is no such check."))
    return CHECKS[name]


def open_findings(
    access: Access, check: Check, among: Collection[int] | None = None
) -> list[Finding]:
    """`among` names the numbers that are needed, and a slow check looks at no others."""
    if check.find_among and among is not None:
        findings = list(check.find_among(access, among))
    else:
        findings = list(check.find(access))
    left = DISMISSALS.subjects(access) if findings else set()
    return [finding for finding in findings if (check.name, finding.id) not in left]


def findings_at_hand(access: Access, check: Check) -> Counted[list[Finding] | None]:
    """Of the edges in a large store, the last findings, or none yet."""
    find = partial(open_findings, access, check)
    if check is not edges.STALE:
        return Counted(find())
    reads = [model for model in (Entry, Node, Edge, Dismissal, Renewal) if model.installed()]
    return at_hand(access.user_id, ("health", access.key, check.name), find, reads)


def tallies(access: Access, checks: Collection[Check] = CHECKS.values()) -> list[Tally]:
    """The checks, run now."""
    return [_tally(check, open_findings(access, check)) for check in checks]


def tallies_at_hand(access: Access) -> Counted[list[Tally]]:
    """While a large store is checked, the last results, or none. Edges take by far the longest."""
    others = partial(tallies, access, [each for each in CHECKS.values() if each is not edges.STALE])
    # A yearly entry passes out of her sight with no write, so the hour is a part of the key.
    hour = now().replace(minute=0, second=0, microsecond=0)
    reads: Tables = [*(model for model in versions.everything() if model is not Edge), Renewal]
    counted = at_hand(access.user_id, ("health", access.key, hour), others, reads)
    stale = findings_at_hand(access, edges.STALE)
    of_edges = [] if stale.value is None else [_tally(edges.STALE, stale.value)]
    return Counted([*(counted.value or ()), *of_edges], counted.renewing or stale.renewing)


def _tally(check: Check, findings: list[Finding]) -> Tally:
    return Tally(check, len(findings), sum(finding.certain for finding in findings))


def total(access: Access) -> Counted[int]:
    found, renewing = tallies_at_hand(access)
    return Counted(sum(tally.found for tally in found), renewing)
