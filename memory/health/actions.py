"""Repairing findings, and leaving them. Both run the check again, within their own change."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from memory.health.checks import CHECKS
from memory.health.findings import Check, Finding, Repair
from memory.health.models import Dismissal
from memory.health.report import DISMISSED, open_findings
from memory.stores.refs import MOST_REFS
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.actions import Action, action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Caption, Key, Table, register

Picked = Collection[str] | None
"""The ids of findings. None stands for all whose answer is certain."""


@dataclass(frozen=True, eq=False, kw_only=True)
class DismissalTable(Table):
    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        rows = Dismissal.objects.of(access).filter(pk__in=keys).values_list("pk", "check_name")
        return {
            pk: Caption(str(CHECKS[name].title), access.url("health-check", name))
            for pk, name in rows
        }


DISMISSALS = register(
    DismissalTable(name="dismissal", label=gettext_lazy("Left as it is"), model=Dismissal)
)


def repair_of(check: Check) -> Action[[Picked], list[Finding]]:
    """The check's repair as an action, which returns the findings that it dealt with."""
    if not check.repair:
        raise Invalid(_("This check has no repair: each case needs a decision."))
    return action(check.repair.label)(partial(_repair, check, check.repair))


@action(DISMISSED)
def dismiss(draft: Draft, check: Check, picked: Collection[str]) -> None:
    if check.page:
        raise Invalid(_("These are decided on a page of their own."))
    findings = _chosen(draft.access, check, picked)
    draft.insert(DISMISSALS, [Dismissal(check_name=check.name, finding=f.id) for f in findings])


def _repair(check: Check, repair: Repair, draft: Draft, picked: Picked) -> list[Finding]:
    findings = [finding for finding in _chosen(draft.access, check, picked) if finding.remedy]
    if picked is None and not draft.access.can_write_shared:
        # Shared rows mustn't hold up the pair's own. Once they are alone, the write is refused.
        findings = [finding for finding in findings if not finding.is_shared] or findings
    if findings := findings[:MOST_REFS]:
        repair.apply(draft, findings)
    return findings


def _chosen(access: Access, check: Check, picked: Picked) -> list[Finding]:
    """One that has been put right meanwhile is simply left out."""
    findings, ids = open_findings(access, check), set(picked or ())
    return [f for f in findings if (f.certain if picked is None else f.id in ids)]
