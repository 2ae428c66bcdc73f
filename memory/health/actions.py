"""Repairing findings, and leaving them. Both run the check again, within their own change."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.health.findings import Check, Finding, Repair
from memory.health.report import DISMISSALS, open_findings
from memory.stores import refs
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import MOST_ROWS, Draft
from novaberg_admin.journal.outcome import Done

Picked = Collection[str] | None
"""The ids of findings. None stands for all whose answer is certain."""


class Repaired(NamedTuple):
    findings: list[Finding]
    remaining: int
    """How many more there were than one change can take."""


def repair(access: Access, check: Check, picked: Picked, dry_run: bool = False) -> Done[Repaired]:
    if check.repair:
        act = action(check.repair.label)(partial(_repair, check, check.repair))
        return act.preview(access, picked) if dry_run else act(access, picked)
    if not check.renew:
        raise Invalid(_("This check has no repair: each case needs a decision."))
    access.require_write()
    findings = _chosen(access, check, picked)
    if not dry_run:
        check.renew(access, findings)
    return Done(None, Repaired(findings, remaining=0), rows=[])


@action(gettext_noop("Left findings as they are"))
def dismiss(draft: Draft, check: Check, picked: Collection[str]) -> None:
    if check.page:
        raise Invalid(_("These are decided on a page of their own."))
    if not picked:
        raise Invalid(_("Select at least one finding."), field="findings")
    findings = _chosen(draft.access, check, picked)
    DISMISSALS.dismiss(draft, [(check.name, finding.id) for finding in findings])


def _repair(check: Check, how: Repair, draft: Draft, picked: Picked) -> Repaired:
    chosen, possible = _chosen(draft.access, check, picked), []
    if chosen and not any(finding.table.can_edit(draft.access) for finding in chosen):
        draft.access.require_write_to(None)
    for finding in chosen:
        if not finding.remedy:
            draft.leave_out(
                finding.table, [finding.key], _("It has no repair, and needs a decision.")
            )
        elif not finding.table.can_edit(draft.access):
            reason = _("This needs a curator's grant on all of this user's characters (*).")
            draft.leave_out(finding.table, [finding.key], reason)
        else:
            possible.append(finding)
    if taken := possible[:MOST_ROWS]:
        how.apply(draft, taken)
    done = [each for each in taken if each.key not in draft.left_out.get(each.table, ())]
    return Repaired(done, len(possible) - len(taken))


def _chosen(access: Access, check: Check, picked: Picked) -> list[Finding]:
    """One that has been put right meanwhile needs nothing more."""
    ids = set(picked or ())
    numbers = [refs.parse(each)[1] for each in ids if refs.is_ref(each)]
    findings = open_findings(access, check, among=None if picked is None else numbers)
    return [f for f in findings if (f.certain if picked is None else f.id in ids)]
