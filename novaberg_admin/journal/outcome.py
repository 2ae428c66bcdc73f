"""What an action reports: what it changed, and what it left out."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from novaberg_admin.access.grants import Access
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.entries import memories_in, titles
from novaberg_admin.journal.models import Change
from novaberg_admin.journal.tables import Caption, Table, tables
from novaberg_admin.journal.values import Key
from novaberg_admin.markup import stripped
from novaberg_admin.text import shortened

Returned = TypeVar("Returned", covariant=True)
NAMED_IN_REMARK = 3
LONGEST_NAME = 60


class LeftOut(NamedTuple):
    ref: str
    name: str
    url: str
    reason: str
    """A whole sentence."""


@dataclass(frozen=True)
class Done(Generic[Returned]):
    change: Change | None
    """None if nothing had to change, and after a preview."""
    value: Returned
    rows: list[tuple[str, str]]
    left_out: Sequence[LeftOut] = ()
    """The rows that an action passed over, or that an undo kept."""

    @property
    def counts(self) -> Counter[str]:
        """Rows touched, by table."""
        return Counter(table for table, _row in self.rows)

    @property
    def change_id(self) -> int | None:
        return self.change.pk if self.change else None

    def headline(self, access: Access) -> str:
        """What happened, for a toast. It names the row if there is just one."""
        if not self.change:
            return _("Nothing had to change.")
        happened = titles(access, [self.change])[self.change.pk]
        if len(self.rows) > 1 and memories_in(access, self.change) != 1:
            return happened
        store, row = min(self.rows, key=lambda row: not tables[row[0]].is_memory)
        name = row_name(access, tables[store], tables[store].key(row))
        return _("%(title)s: “%(name)s”") % {"title": happened, "name": name}

    @property
    def remark(self) -> str:
        """What was left out and why, for a toast. Empty if the change is whole."""
        return remark_on(self.left_out)


def name_left_out(draft: Draft) -> list[LeftOut]:
    named = []
    for table, reasons in draft.left_out.items():
        assert isinstance(table, Table)
        for key, caption in _short_captions(draft.access, table, reasons).items():
            named.append(LeftOut(table.ref(key), caption.text, caption.url, reasons[key]))
    return named


def remark_on(left_out: Sequence[LeftOut]) -> str:
    named = left_out[:NAMED_IN_REMARK]
    sentences = [_("Not changed: “%(name)s”. %(reason)s") % row._asdict() for row in named]
    if more := len(left_out) - len(named):
        rest = ngettext("%(n)d more wasn't changed.", "%(n)d more weren't changed.", more)
        sentences.append(rest % {"n": more})
    return " ".join(sentences)


def about_row(access: Access, table: Table, key: Key, reason: str) -> str:
    """A refusal's sentence, with the row that it is about."""
    return _("“%(name)s”: %(reason)s") % {"name": row_name(access, table, key), "reason": reason}


def row_name(access: Access, table: Table, key: Key) -> str:
    return _short_captions(access, table, [key])[key].text


def _short_captions(access: Access, table: Table, keys: Collection[Key]) -> dict[Key, Caption]:
    """A row that is gone, or in another pair, goes by its reference."""
    found, captions = table.captions(access, list(keys)), {}
    for key in keys:
        text, url = found.get(key, Caption(""))
        name = shortened(" ".join(stripped(text[: 4 * LONGEST_NAME]).split()), LONGEST_NAME)
        captions[key] = Caption(name or table.ref(key), url)
    return captions
