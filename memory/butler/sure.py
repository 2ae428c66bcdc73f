"""Looks through a queue for the memories whose sure suggestions can be accepted unseen."""

from collections.abc import Sequence
from typing import Any, TypedDict

from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from memory.butler.queue import Queue
from memory.butler.suggestions import has_open_names, sure_suggestions
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.knowledge import Knowledge
from memory.butler.suggestions.suggestion import Mark, Suggestion, marks
from memory.query.memories import Memory
from novaberg_admin.carriers import Axis
from novaberg_admin.jobs.queue import Task, job
from novaberg_admin.web.paging import Paging

STEP = 50
MOST_ROWS = 1000


class Row(TypedDict):
    """Without the memory's text, which must not outlive it in the job's result."""

    ref: str
    magnets: dict[str, Any]
    chips: list[tuple[Axis, str]]
    marks: list[Mark]


class Preview(TypedDict):
    rows: list[Row]
    checked: int
    with_open_names: int
    is_full: bool


@job(_("Looking for sure suggestions"))
def find_sure(task: Task, query: str) -> Preview:
    queue = Queue.read(task.access, QueryDict(query))
    preview = Preview(rows=[], checked=0, with_open_names=0, is_full=False)
    total, cursor = queue.count(), None
    while True:
        page = queue.page(Paging(limit=STEP, cursor=cursor))
        _add(preview, queue, page.items)
        task.progress(preview["checked"], max(total, preview["checked"]))
        if preview["is_full"] or not (cursor := page.next):
            return preview


def _add(preview: Preview, queue: Queue, memories: list[Memory]) -> None:
    knowledge = Knowledge(queue.access, memories)
    for memory in memories:
        if len(preview["rows"]) == MOST_ROWS:
            preview["is_full"] = True
            return
        preview["checked"] += 1
        evidence = Evidence(knowledge, memory)
        for_its_card = evidence.decision and evidence.decision.card_only
        if for_its_card or not memory.carrier.can_edit(queue.access):
            continue
        if not (found := sure_suggestions(evidence, queue.axes)):
            continue
        if _leaves_a_queue_for_names(memory, found) and has_open_names(evidence):
            preview["with_open_names"] += 1
        else:
            preview["rows"].append(_row(memory, found))


def _leaves_a_queue_for_names(memory: Memory, found: Sequence[Suggestion]) -> bool:
    """Any magnet takes a memory out of "Loose", and an entity out of "No entity"."""
    is_loose = memory.anchor_id is None and not memory.themes
    return not memory.entity_ids and (is_loose or any(one.axis is Axis.ENTITY for one in found))


def _row(memory: Memory, found: Sequence[Suggestion]) -> Row:
    magnets: dict[str, Any] = {}
    for name, value in (one.field for one in found):
        magnets[name] = value if name == "timeline" else [*magnets.get(name, []), value]
    chips = [(one.axis, one.label) for one in found]
    return Row(ref=memory.ref, magnets=magnets, chips=chips, marks=marks(found))
