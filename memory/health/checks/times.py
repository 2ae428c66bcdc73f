"""Rows with a time that can't be meant: infinity, or one at either end of the calendar."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from django.db.models import BooleanField, DateField, ExpressionWrapper, Q, QuerySet
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from memory.conversations import log
from memory.entities.tables import ENTITIES
from memory.health.findings import Check, Finding, Repair, rewrite
from memory.stores.models import Entity, LogRow
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import carriers
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Caption, Table
from novaberg_admin.journal.values import Key
from novaberg_admin.times import EARLIEST, LATEST

_FOLLOW_UP = "follow_up_at"
_PROBLEMS = {
    _FOLLOW_UP: _("Its follow-up date is impossible."),
    "written_at": _("The time at which it was written is impossible."),
    "reinforced_at": _("The time of its last reinforcement is impossible, and so is its weight."),
    "start": _("Its start is impossible. Correct it in the entry's editor."),
    "end": _("Its end is impossible. Correct it in the entry's editor."),
}
_OTHER = _("One of Novaberg's own time stamps on it is impossible.")


@dataclass(frozen=True, eq=False, kw_only=True)
class _Turns(Table):
    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        turns = log.turns(LogRow.objects.of(access).filter(pk__in=keys))
        return {turn.id: Caption(turn.first_words) for turn in turns}


_TURNS = _Turns(name="turn", label=_("Turn"), model=LogRow)


def _impossible(access: Access) -> Iterator[Finding]:
    for carrier in carriers():
        yield from _among(carrier, carrier.rows(access).filter(carrier.active))
    yield from _among(ENTITIES, Entity.objects.of(access).filter(active=True))
    yield from _among(_TURNS, LogRow.objects.of(access).filter(kind=LogRow.TURN))


def _among(table: Table, rows: QuerySet[Any]) -> Iterator[Finding]:
    beyond = {
        name: Q((f"{name}__lt", EARLIEST)) | Q((f"{name}__gt", LATEST))
        for name, field in table.model.fields().items()
        if isinstance(field, DateField) and table.model.has(name)
    }
    odd = rows.filter(Q(*beyond.values(), _connector=Q.OR))
    tests = [ExpressionWrapper(each, BooleanField()) for each in beyond.values()]
    for number, key, *are_beyond in odd.values_list("id", "pk", *tests):
        for name in compress(beyond, are_beyond):
            remedy = _("Clear the date") if name == _FOLLOW_UP else None
            yield Finding(table, number, key, _PROBLEMS.get(name, _OTHER), remedy, detail=name)


def _clear(draft: Draft, findings: Sequence[Finding]) -> None:
    rewrite(draft, findings, lambda table: [_FOLLOW_UP], lambda row: {_FOLLOW_UP: None})


IMPOSSIBLE = Check(
    name="impossible-times",
    title=_("Impossible times"),
    explanation=_("Rows with infinity, the year 1 or the year 9999 as a time."),
    find=_impossible,
    repair=Repair(gettext_noop("Cleared impossible follow-up dates"), _clear),
)
