"""Pages of memories as a file, chunk by chunk. In each format, what was written stays text."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson
from django.utils.timezone import get_default_timezone
from django.utils.translation import gettext as _

from memory.query.memories import Memory
from memory.ui.csv_files import csv_lines, csv_table
from memory.ui.rows import store_label
from timeline.periods import day_label, local
from timeline.types import ANCHOR

Pages = Iterable[list[Memory]]

CSV_COLUMNS = [
    *("ref", "store", "written_at", "title", "text", "entities", "themes"),
    *("time_start", "time_end", "time_precision", "time_title", "observer", "emotion", "state"),
]
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)])")


def as_csv(pages: Pages, separator: str) -> Iterator[str]:
    yield csv_table([CSV_COLUMNS], separator)
    for page in pages:
        yield csv_lines(map(_cells, page), separator)


def as_json(pages: Pages) -> Iterator[str]:
    yield "["
    lead = "\n"
    for page in filter(None, pages):
        yield lead + ",\n".join(orjson.dumps(_record(memory)).decode() for memory in page)
        lead = ",\n"
    yield "\n]\n"


def as_markdown(pages: Pages, heading: str) -> Iterator[str]:
    yield f"# {_in_line(heading)}\n"
    for page in pages:
        yield "".join(map(_section, page))


def _record(memory: Memory) -> dict[str, Any]:
    names = [entity.name for entity in memory.entities]
    return memory.as_json() | {"entity_names": names, "time": _time(memory)}


def _time(memory: Memory) -> dict[str, str | None] | None:
    if not (entry := memory.anchor):
        return None
    period = entry.period
    return {
        "start": period.start.isoformat(),
        "end": period.end.isoformat() if period.end else None,
        "precision": period.precision.value,
        "title": None if entry.type == ANCHOR else entry.title,
    }


def _cells(memory: Memory) -> list[str]:
    time = _time(memory) or {}
    cells = [
        memory.ref,
        memory.store,
        memory.written_at.astimezone(get_default_timezone()).isoformat(timespec="seconds"),
        memory.title,
        memory.text,
        ", ".join(entity.name for entity in memory.entities),
        ", ".join(memory.themes),
        *(time.get(part) for part in ("start", "end", "precision", "title")),
        memory.observer,
        memory.emotion,
        "active" if memory.active else "retired",
    ]
    return [cell or "" for cell in cells]


def _section(memory: Memory) -> str:
    magnets = [
        (_("Entities"), ", ".join(entity.name for entity in memory.entities)),
        (_("Time"), memory.anchor.period.label if memory.anchor else ""),
        (_("Themes"), ", ".join(memory.themes)),
    ]
    lines = filter(None, map(_in_line, memory.full_text.splitlines()))
    parts = [
        f"## {day_label(local(memory.written_at))} · {store_label(memory)} · {memory.ref}",
        "  \n".join(f"> {line}" for line in lines),
        "\n".join(f"- {label}: {_in_line(value)}" for label, value in magnets if value),
    ]
    return "".join(f"\n{part}\n" for part in parts if part)


def _in_line(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\", escaped)
