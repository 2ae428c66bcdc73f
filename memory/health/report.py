"""A pair's open findings, and their counts."""

from collections.abc import Collection
from typing import NamedTuple

from django.utils.timezone import now
from django.utils.translation import gettext, gettext_lazy

from memory.dismissals.kinds import DismissalKind, Subject
from memory.health.checks import CHECKS
from memory.health.findings import Check, Finding
from memory.meaning.models import Renewal
from novaberg_admin import versions
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import Counted, latest
from novaberg_admin.errors import Missing
from novaberg_admin.journal.tables import Caption, register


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


def tallies(access: Access, without: Collection[Check] = ()) -> list[Tally]:
    """Every check, run now."""
    checks = (check for check in CHECKS.values() if check not in without)
    found = ((check, open_findings(access, check)) for check in checks)
    return [Tally(check, len(rows), sum(row.certain for row in rows)) for check, rows in found]


def total(access: Access) -> Counted[int]:
    def count() -> int:
        return sum(tally.found for tally in tallies(access))

    # A yearly entry passes out of her sight with no write, so the hour is a part of the key.
    key = ("health", access.key, now().replace(minute=0, second=0, microsecond=0))
    return latest(access.user_id, key, count, [*versions.everything(), Renewal])
