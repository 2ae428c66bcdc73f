"""Associations that contradict the present magnets. The worker renews them."""

from collections.abc import Collection, Iterator, Sequence

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from memory.health.findings import Check, Finding
from memory.meaning import renewals
from memory.meaning.models import Renewal
from memory.meaning.stale_edges import stale
from memory.stores.declared import LONG_TERM
from memory.stores.models import Edge, Node
from novaberg_admin.access.grants import Access
from timeline.carrier import TIMELINE


def _stale(access: Access, among: Collection[int] | None = None) -> Iterator[Finding]:
    if not Edge.installed():
        return
    awaited = _awaited(access)
    for source, targets in stale(access, among).items():
        if source not in awaited and (number := len(set(targets) - awaited)):
            problem = ngettext(
                "%(n)d of its associations is out of date.",
                "%(n)d of its associations are out of date.",
                number,
            )
            yield Finding(LONG_TERM, source, source, problem % {"n": number}, _("Renew"), True)


def _awaited(access: Access) -> set[int]:
    """The nodes whose edges the worker is about to renew anyway."""
    due = list(renewals.pending(access).filter(kind=Renewal.Kind.EDGES).values_list("table", "row"))
    entries = [row for table, row in due if table == TIMELINE.name]
    anchored = Node.objects.of(access).filter(anchor_id__in=entries).values_list("pk", flat=True)
    return {*anchored, *(int(row) for table, row in due if table == LONG_TERM.name)}


def _renew(access: Access, findings: Sequence[Finding]) -> None:
    nodes = [str(finding.key) for finding in findings]
    due = (renewals.Due(access.character_id, Renewal.Kind.EDGES, LONG_TERM.name, n) for n in nodes)
    renewals.note(access.user_id, due)


STALE = Check(
    name="stale-edges",
    title=_("Associations that are out of date"),
    explanation=_("They contradict the present magnets, and go on steering what she recalls."),
    find=_stale,
    find_among=_stale,
    renew=_renew,
)
