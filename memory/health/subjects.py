"""A page of findings, each with the row that it is about."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from memory.health.findings import Finding
from memory.query import lookup
from memory.query.memories import Memory
from memory.stores.declared import SHORT_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.journal.tables import Caption
from novaberg_admin.web.paging import Page, Paging, page_of_list
from timeline.carrier import TIMELINE


class Subject(NamedTuple):
    finding: Finding
    caption: Caption
    memory: Memory | None
    """None for an entity, a timeline row, a twin, or a short-term entry without a text."""


def page_of_findings(access: Access, findings: Iterable[Finding], paging: Paging) -> Page[Subject]:
    page = page_of_list(findings, paging, lambda each: (each.table.name, each.number, each.id))
    return page.showing(_subjects(access, page.items))


def _subjects(access: Access, findings: Sequence[Finding]) -> list[Subject]:
    refs = [f.ref for f in findings if isinstance(f.table, Carrier) and f.table is not TIMELINE]
    memories = {memory.ref: memory for memory in lookup.memories(access, refs)}
    captions = {
        table: table.captions(access, [f.key for f in findings if f.table is table])
        for table in {finding.table for finding in findings}
    }

    def subject(finding: Finding) -> Subject:
        text, url = captions[finding.table].get(finding.key, Caption(str(finding.table.label)))
        if finding.table is SHORT_TERM and not text:
            text, url = _("(no text)"), ""
        return Subject(finding, Caption(text, url), memories.get(finding.ref))

    return list(map(subject, findings))
