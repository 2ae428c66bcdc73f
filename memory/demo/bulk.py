"""Writes rows and hashes by the thousand, in the form that Novaberg gives them."""

from collections import defaultdict
from typing import Any

import orjson
from django.db import connection, models
from pgvector.django import VectorField
from redis.client import Pipeline

from novaberg_admin.database import fetch
from novaberg_admin.mirror import Mirror, mirrors

BATCH = 5000


class Bulk:
    """Hands out ids at once and copies the rows later, so it needs the tables to itself."""

    def __init__(self, redis: Pipeline) -> None:
        self.redis = redis
        self._waiting: dict[type[Mirror], list[dict[str, Any]]] = defaultdict(list)
        self._last_ids = {
            model: model.objects.aggregate(last=models.Max("id"))["last"] or 0
            for model in _referenced_first()
        }

    def add(self, model: type[Mirror], /, **values: Any) -> dict[str, Any]:
        """The row with its id. It can still be changed until the next flush."""
        self._last_ids[model] += 1
        values["id"] = self._last_ids[model]
        self._waiting[model].append(values)
        return values

    def flush_if_full(self) -> None:
        if sum(map(len, self._waiting.values())) >= BATCH:
            self.flush()

    def finish(self) -> None:
        self.flush()
        for model, last in self._last_ids.items():
            table = model._meta.db_table
            fetch("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s, false)", [table, last + 1])
        self.redis.execute()

    def flush(self) -> None:
        for model in self._last_ids:
            alike = defaultdict(list)
            for row in self._waiting.pop(model, []):
                alike[tuple(row)].append(row)
            for names, rows in alike.items():
                _copy(model, names, rows)


def _referenced_first() -> list[type[Mirror]]:
    by_label = {model._meta.label: model for model in mirrors()}

    def depth(model: type[Mirror]) -> int:
        targets = {by_label[label] for label, _on_delete in model.references.values()} - {model}
        return 1 + max(map(depth, targets), default=0)

    return sorted(by_label.values(), key=depth)


def _copy(model: type[Mirror], names: tuple[str, ...], rows: list[dict[str, Any]]) -> None:
    fields = [model.fields()[name] for name in names]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    as_json = [f.attname for f in fields if isinstance(f, VectorField | models.JSONField)]
    with (
        connection.cursor() as cursor,
        cursor.copy(f"COPY {model._meta.db_table} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows:
            encoded = {name: _json(row[name]) for name in as_json if row[name] is not None}
            copy.write_row(tuple((row | encoded).values()))


def _json(value: object) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()
