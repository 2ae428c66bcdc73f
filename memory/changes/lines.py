"""Journal items in words: which row, and what came, went or changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import DateTimeField
from django.template.defaultfilters import floatformat
from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from memory.stores.declared import FACTS
from memory.stores.models import Entity
from memory.stores.relations import as_sentence
from memory.ui.rows import time_label
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.models import Item
from novaberg_admin.journal.tables import Caption, Table, tables
from novaberg_admin.journal.values import added
from novaberg_admin.markup import in_one_line
from timeline.models import Entry

LONGEST_CAPTION = 400
ENTITY_FIELDS = {"entity_ids", "entity_id", "subject_id", "object_id"}
AXES = {"anchor_id": "time", "themes": "theme", **dict.fromkeys(ENTITY_FIELDS, "entity")}
# These follow from another field of the same edit, or are digests that tell a reader nothing.
IMPLIED_FIELDS = {"invalid_at", "status", "bound_by", "rejected"}
IMPLIED_FIELDS |= {"raw_weight", "decayed_weight", "reinforced_at", "source_key"}


class Difference(NamedTuple):
    label: str
    axis: str = ""
    before: Sequence[str] = ()
    after: Sequence[str] = ()

    @property
    def style(self) -> str:
        return f"chip {self.axis}" if self.axis else ""

    @property
    def sign(self) -> str:
        return "+ " if self.axis else ""


class Line(NamedTuple):
    change_id: int
    store: str
    caption: Caption
    differences: list[Difference]


def lines(access: Access, items: Sequence[Item]) -> list[Line]:
    """One for each row of a change, in however many steps. Bookkeeping that reads alike is one."""
    names = _Names(access, items)
    by_row: dict[tuple[int, str, str], Line] = {}
    for item in items:
        table, caption = tables[item.table], names.row(item)
        key = item.change_id, item.table, caption.text if table.is_bookkeeping else item.row
        line = by_row.setdefault(key, Line(item.change_id, str(table.label), caption, []))
        line.differences.extend(d for d in names.differences(item) if d not in line.differences)
    return list(by_row.values())


class _Names:
    """Looked up when shown, so that a row goes by its present name, and an expired one by none."""

    def __init__(self, access: Access, items: Sequence[Item]) -> None:
        keys: dict[Table, set[Any]] = defaultdict(set)
        values: dict[str, set[Any]] = defaultdict(set)
        for item in items:
            keys[tables[item.table]].add(tables[item.table].key(item.row))
            for name in item.after.keys() & AXES.keys():
                values[AXES[name]].update(_listed(item.before[name]), _listed(item.after[name]))
        self.captions = {table: table.captions(access, rows) for table, rows in keys.items()}
        self.entities = Entity.objects.of(access).only("name").in_bulk(values["entity"])
        self.entries = Entry.objects.of(access).in_bulk(values["time"])

    def row(self, item: Item) -> Caption:
        table = tables[item.table]
        if not (caption := self.captions[table].get(table.key(item.row))):
            return Caption(_("(no longer there)"))
        text = in_one_line(caption.text[:LONGEST_CAPTION])
        return caption._replace(text=as_sentence(text) if table is FACTS else text)

    def differences(self, item: Item) -> Iterator[Difference]:
        table = tables[item.table]
        for name in (name for name in item.after if name not in IMPLIED_FIELDS):
            before, after = _listed(item.before[name]), _listed(item.after[name])
            if name == "active":
                yield Difference(_came_or_went(table, item))
                continue
            axis = AXES.get(name, "")
            went, came = (
                [self._value(table, name, axis, value) for value in values]
                for values in (added(after, before), added(before, after))
            )
            yield Difference(
                "" if axis and (went or came) else table.field_label(name), axis, went, came
            )

    def _value(self, table: Table, name: str, axis: str, value: Any) -> str:
        if axis == "entity":
            return str(self.entities.get(value) or _("an entity"))
        if axis == "time":
            return (
                time_label(self.entries[value]) if value in self.entries else _("belongs elsewhere")
            )
        field = table.model.fields()[name]
        if isinstance(field, DateTimeField):
            return date_format(localtime(datetime.fromisoformat(value)), "DATETIME_FORMAT")
        if isinstance(value, float):
            return floatformat(value, 2)
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        return str(dict(field.flatchoices).get(value, value))


def _came_or_went(table: Table, item: Item) -> str:
    """A pin that has been "retired" would read as if its memory were."""
    if not table.is_memory and table.model is not Entity:
        return _("added") if item.after["active"] else _("removed")
    if not item.after["active"]:
        return _("retired")
    return _("created") if item.created else _("restored")


def _listed(value: Any) -> list[Any]:
    return [v for v in (value if isinstance(value, list) else [value]) if v is not None]
