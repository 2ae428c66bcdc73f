"""What a check is, what it finds, and how a repair reaches the rows."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from django_stubs_ext import StrOrPromise

from memory.stores.copies import load_twins
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Node, ShortTermEntry
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Table
from novaberg_admin.journal.values import Key, Values


class Finding(NamedTuple):
    table: Table
    number: int
    key: Key
    problem: StrOrPromise
    remedy: StrOrPromise | None = None
    """What a repair would do. None if there is no repair."""
    certain: bool = False
    """If not, the remedy is applied only where a curator has picked this finding."""
    detail: object = ""
    """Tells this defect from another of the same row, so that leaving one hides no other."""
    data: Any = None
    """For the check's own repair."""
    dialog: str = ""
    """The URL of a dialog that the remedy leads to, where it has something to ask."""

    @property
    def ref(self) -> str:
        return f"{self.table.name}:{self.number}"

    @property
    def id(self) -> str:
        return f"{self.ref}@{self.detail}" if self.detail else self.ref

    @property
    def is_shared(self) -> bool:
        return self.table.model.character_path() is None


class Repair(NamedTuple):
    label: str
    """For the journal, in English."""
    apply: Callable[[Draft, Sequence[Finding]], None]


@dataclass(frozen=True, kw_only=True)
class Check:
    name: str
    title: StrOrPromise
    explanation: StrOrPromise
    find: Callable[[Access], Iterable[Finding]]
    find_among: Callable[[Access, Collection[int]], Iterable[Finding]] | None = None
    """Where `find` is too slow for a page: the findings with these numbers."""
    repair: Repair | None = None
    renew: Callable[[Access, Sequence[Finding]], None] | None = None
    """In place of a repair, for derived data: it tells the worker, and there is nothing to undo."""
    page: str = ""
    """The name of a URL where these are decided, in place of the check's own page."""


def rewrite(
    draft: Draft,
    findings: Iterable[Finding],
    fields: Callable[[Table], list[str]],
    revise: Callable[[Values], Values],
) -> None:
    """Revise the rows and their twins, from what they hold once they are locked."""
    rows = by_table(findings)
    if LONG_TERM in rows:
        nodes = Node.objects.of(draft.access).filter(pk__in=rows[LONG_TERM])
        twins = ShortTermEntry.objects.of(draft.access).filter(key__in=nodes.values("source_key"))
        rows[SHORT_TERM] += load_twins(draft, list(twins.values_list("key", flat=True)))
    for table, keys in rows.items():
        draft.edit(table, keys, fields(table), partial(_revised, revise), missing_ok=True)


def by_table(findings: Iterable[Finding]) -> dict[Table, list[Key]]:
    keys: dict[Table, list[Key]] = defaultdict(list)
    for finding in findings:
        keys[finding.table].append(finding.key)
    return keys


def _revised(revise: Callable[[Values], Values], key: Key, current: Values) -> Values:
    return revise(current)
