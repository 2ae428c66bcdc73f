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


def open_findings(access: Access, check: Check) -> list[Finding]:
    findings = list(check.find(access))
    left = DISMISSALS.subjects(access) if findings else set()
    return [finding for finding in findings if (check.name, finding.id) not in left]


def tallies(access: Access, checks: Collection[Check] = CHECKS.values()) -> list[Tally]:
    """The checks, run now."""
    found = ((check, open_findings(access, check)) for check in checks)
    return [Tally(check, len(rows), sum(row.certain for row in rows)) for check, rows in found]


def tallies_at_hand(access: Access) -> Counted[list[Tally]]:
    """While a large store is checked, the last results, or none. Edges take by far the longest."""

    def part(key: object, checks: list[Check], reads: Tables) -> Counted[list[Tally] | None]:
        count = partial(tallies, access, checks)
        return at_hand(access.user_id, ("health", access.key, key), count, [*reads, Renewal])

    others = [check for check in CHECKS.values() if check is not edges.STALE]
    # A yearly entry passes out of her sight with no write, so the hour is a part of the key.
    hour = now().replace(minute=0, second=0, microsecond=0)
    of_edges = [model for model in (Entry, Node, Edge, Dismissal) if model.installed()]
    parts = [
        part(hour, others, [model for model in versions.everything() if model is not Edge]),
        part("edges", [edges.STALE], of_edges),
    ]
    found = [tally for each in parts for tally in each.value or ()]
    return Counted(found, renewing=any(each.renewing for each in parts))


def total(access: Access) -> Counted[int]:
    found, renewing = tallies_at_hand(access)
    return Counted(sum(tally.found for tally in found), renewing)
