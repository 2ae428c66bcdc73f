"""While no Ollama is set, a row keeps its vector. A change is held against what that stands for."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from memory.meaning.corrections import is_small
from memory.meaning.models import Renewal
from memory.meaning.sources import ENTITIES, FACTS, HASHES, NODES, SOURCES, Source
from novaberg_admin.database import update_rows
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import tables


def without_vector(draft: Draft, active: bool) -> dict[str, set[str]]:
    """By table, the rows that it made active or inactive and that lack one. Nodes never do."""
    found = {}
    for source in filter(Source.exists, [ENTITIES, FACTS]):
        edits = draft.edits_of(tables[source.table])
        keys = [key for key, (_before, after) in edits.items() if after.get("active") is active]
        bare = source.model.objects.filter(pk__in=keys, embedding__isnull=True)
        found[source.table] = set(map(str, bare.values_list("pk", flat=True)))
    return found


def review(draft: Draft) -> None:
    """Once the draft's renewals are noted: drop those that it has made needless."""
    for table, rows in without_vector(draft, active=False).items():
        _pending(table, rows).delete()
    for source in SOURCES.values():
        _compare(draft, source)


def _pending(table: str, rows: Collection[str]) -> QuerySet[Renewal]:
    return Renewal.objects.filter(kind=Renewal.Kind.EMBEDDING, table=table, row__in=rows)


def _compare(draft: Draft, source: Source) -> None:
    edits = {
        str(key): before
        for key, (before, after) in draft.edits_of(tables[source.table]).items()
        if after.keys() & source.fields
    }
    renewals = defaultdict(list)
    for renewal in _pending(source.table, edits).order_by("pk"):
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
    _pending(source.table, fitting).delete()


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
