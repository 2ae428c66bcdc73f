"""What an action reports: what it changed, and what it left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from novaberg_admin.access.grants import Access
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.entries import title
from novaberg_admin.journal.models import Change
from novaberg_admin.journal.tables import Caption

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
        """What happened, for a toast."""
        return title(self.change) if self.change else _("Nothing had to change.")

    @property
    def remark(self) -> str:
        """What was left out and why, for a toast. Empty if the change is whole."""
        return remark_on(self.left_out)


def name_left_out(draft: Draft) -> list[LeftOut]:
    named = []
    for table, reasons in draft.left_out.items():
        captions = table.captions(draft.access, reasons.keys())
        for key, reason in reasons.items():
            text, url = captions.get(key) or Caption(str(table.label))
            named.append(LeftOut(table.ref(key), _short(text), url, reason))
    return named


def remark_on(left_out: Sequence[LeftOut]) -> str:
    named = left_out[:NAMED_IN_REMARK]
    sentences = [_("“%(name)s” stays as it is. %(reason)s") % row._asdict() for row in named]
    if more := len(left_out) - len(named):
        rest = ngettext("%(n)d more stays as it is.", "%(n)d more stay as they are.", more)
        sentences.append(rest % {"n": more})
    return " ".join(sentences)


def _short(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(LONGEST_NAME)
