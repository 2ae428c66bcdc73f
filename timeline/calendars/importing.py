"""The one change that carries out an import's plan."""

from collections.abc import Mapping

from novaberg_admin.access.grants import Access
from novaberg_admin.database import insert_rows
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import INSERT_BATCH, Draft
from timeline import office
from timeline.actions import mark_office_days
from timeline.calendars.limits import MOST_ENTRIES
from timeline.calendars.matching import IMPORTED, Link
from timeline.calendars.plan import Choices, Plan
from timeline.calendars.reading import Reading, Report
from timeline.carrier import TIMELINE
from timeline.models import Entry, ImportedEvent
from timeline.types import APPOINTMENT


@action(IMPORTED)
def import_calendar(draft: Draft, reading: Reading, choices: Choices, report: Report) -> Plan:
    access, plan = draft.access, Plan(draft.access, reading, choices)
    draft.limit = MOST_ENTRIES
    draft.update(TIMELINE, plan.changed)
    office_days = {
        pk: values["type"] == APPOINTMENT and not values["conflict_check"]
        for pk, values in plan.changed.items()
        if "type" in values
    }
    mark_office_days(draft, office_days)
    found = {link: entry.pk for link, entry in plan.matches.found.items()}
    _remember_links(access, {k: pk for k, pk in found.items() if plan.matches.links.get(k) != pk})
    links = list(plan.new)
    for start in range(0, len(links), INSERT_BATCH):
        report(start, len(links))
        # Each batch leaves the plan, which makes room for the journal's items.
        batch = {link: Entry(**plan.new.pop(link)) for link in links[start : start + INSERT_BATCH]}
        draft.insert(TIMELINE, list(batch.values()))
        office.remember_new(access, batch.values())
        _remember_links(access, {link: entry.pk for link, entry in batch.items()})
    return plan


def _remember_links(access: Access, ids: Mapping[Link, int]) -> None:
    """Not journalled: after an undo they still say which entry an event was. The latest holds."""
    pair = {"user_id": access.user_id, "character_id": access.character_id}
    rows = [{"uid": key, "slot": slot, "entry_id": pk, **pair} for (key, slot), pk in ids.items()]
    insert_rows(ImportedEvent, rows)
