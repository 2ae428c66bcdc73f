"""While no Ollama is set, a row keeps its vector. A change is held against what that stands for."""

from collections import defaultdict

from django.utils.translation import gettext as _

from memory.meaning.corrections import is_small
from memory.meaning.models import Renewal
from memory.meaning.sources import HASHES, NODES, Source
from novaberg_admin.database import update_rows
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import tables


def review(draft: Draft, source: Source) -> None:
    """Once the draft's renewals are noted. A row that fits its vector again needs none."""
    edits = {
        str(key): before
        for key, (before, after) in draft.edits_of(tables[source.table]).items()
        if after.keys() & source.fields
    }
    pending = Renewal.objects.filter(kind=Renewal.Kind.EMBEDDING, table=source.table)
    renewals = defaultdict(list)
    for renewal in pending.filter(row__in=edits).order_by("pk"):
        renewals[renewal.row].append(renewal)
    begun, fitting = {}, []
    for now in source.model.objects.filter(pk__in=renewals).values("pk", *source.fields):
        row = str(now.pop("pk"))
        before = {name: edits[row].get(name, value) for name, value in now.items()}
        first, *later = renewals[row]
        if not later:
            first.made_of = before
            begun[first.pk] = {"made_of": before}
        if first.made_of == now:
            fitting.append(row)
        elif _is_typed(draft, source, row) and before["text"] != now["text"]:
            _refuse_a_rewrite((first.made_of or before)["text"], before["text"], now["text"])
    update_rows(Renewal, begun)
    pending.filter(row__in=fitting).delete()


def _is_typed(draft: Draft, source: Source, row: str) -> bool:
    """A redo is held to the rule as well. An undo always goes through."""
    is_undo = draft.reverts and not draft.reverts.is_undo
    return source in (NODES, HASHES) and not is_undo and (source.table, row) not in draft.copies


def _refuse_a_rewrite(embedded: str, old: str, new: str) -> None:
    """Small corrections add up. But a text that is far from its vector already can be mended."""
    is_harmless = is_small(old, new) and not is_small(embedded, old)
    if not (is_small(embedded, new) or is_harmless):
        message = _(
            "She would still recall this by its old meaning, since OLLAMA_GPU_URL isn't set."
            " Set it, or change only a few words, or retire the memory."
        )
        raise Invalid(message, field="text")
