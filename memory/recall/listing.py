"""A replay's answer as rows for a page."""

from collections.abc import Iterable
from itertools import groupby, islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from memory.query import lookup
from memory.recall.reasons import Reasons
from memory.recall.replay import Answer, Finding
from memory.stores.models import Entity
from memory.ui.rows import Row, rows, wording
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.tables import Caption

MISSES_OF_A_KIND = 4


class Explained(NamedTuple):
    """The reason stands outside the row's body, which an edit replaces."""

    row: Row
    reason: str = ""
    score: float | None = None
    came_from: Caption | None = None


class Listing:
    def __init__(self, access: Access, answer: Answer) -> None:
        self._reasons = Reasons(access, answer)
        asked = [answer.about] if answer.about else []
        others = (each for each in answer.near_misses if each is not answer.about)
        misses = [
            each
            for _why, alike in groupby(others, lambda each: each.why)
            for each in islice(alike, MISSES_OF_A_KIND)
        ]
        shown = [*asked, *answer.long_term, *answer.short_term, *misses]
        refs = [each.ref for each in shown] + [_previous(each) for each in shown if each.path]
        refs += [ref for each in answer.by_entity for ref in each.facts + each.nodes]
        memories = lookup.by_ref(access, refs)
        self._rows = dict(zip(memories, rows(access, memories.values()), strict=True))
        self._captions = {
            ref: Caption(wording(memory), self._rows[ref].url) for ref, memory in memories.items()
        }
        self.about = self._explained(asked)
        self.long_term = self._explained(answer.long_term)
        self.short_term = self._explained(answer.short_term)
        self.near_misses = self._explained(misses)
        self.by_entity: list[tuple[Entity, list[Explained]]] = [
            (each.entity, self._explained(map(Finding, each.facts + each.nodes)))
            for each in answer.by_entity
        ]

    def _explained(self, findings: Iterable[Finding]) -> list[Explained]:
        return [
            Explained(
                self._rows[each.ref],
                self._reason(each),
                each.score,
                self._captions.get(_previous(each)) if each.path else None,
            )
            for each in findings
            if each.ref in self._rows
        ]

    def _reason(self, finding: Finding) -> str:
        reason = self._reasons.of(finding)
        if self._rows[finding.ref].ref == finding.ref:
            return reason
        return _("As its short-term twin: %(reason)s") % {"reason": reason}


def _previous(finding: Finding) -> str:
    return finding.via[-1]
