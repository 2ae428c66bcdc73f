"""The rows that have an embedding, and the text that Novaberg makes it of."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from memory.meaning.vectors import Vector
from memory.stores import codec, hashes
from novaberg_admin.journal.tables import tables


class Wording(NamedTuple):
    text: str
    stored: tuple[Any, ...]
    """The values that it was made of. A vector is written only while the row still has them."""


@dataclass(frozen=True)
class Source:
    table: str
    fields: tuple[str, ...]
    compose: Callable[..., str] = str

    @property
    def model(self) -> Any:
        return tables[self.table].model

    def exists(self) -> bool:
        return bool(self.model.has("embedding"))

    def wordings(self, rows: Collection[str]) -> dict[str, Wording]:
        """Of the rows that are still there."""
        found = self.model.objects.filter(pk__in=rows).values_list("pk", *self.fields)
        return {str(pk): Wording(self.compose(*values), tuple(values)) for pk, *values in found}

    def store(self, row: str, wording: Wording, vector: Vector) -> bool:
        values = dict(zip(self.fields, wording.stored, strict=True))
        return bool(self.model.objects.filter(pk=row, **values).update(embedding=vector))


class HashSource(Source):
    """Reads Redis itself, since the themes are embedded as they are spelled there."""

    # A stub that Novaberg has left under the key of a retired entry has no text.
    _LOCATE = """local function locate(key)
        return redis.pcall('HEXISTS', key, ARGV[2]) == 1 and key or ARGV[1] .. key
    end
    local name = locate(ARGV[4])
    local stored = redis.pcall('HMGET', name, ARGV[2], ARGV[3])
    """
    _READ = _LOCATE + "return stored[1] and stored"
    _WRITE = (
        _LOCATE
        + """if stored[1] ~= ARGV[5] or (stored[2] or '') ~= ARGV[6] then return 0 end
        redis.call('HSET', name, 'embedding', ARGV[7])
        return 1"""
    )

    def exists(self) -> bool:
        return bool(self.model.installed())

    def wordings(self, rows: Collection[str]) -> dict[str, Wording]:
        found = {}
        for key in rows:
            if stored := self._run(self._READ, key):
                raw = tuple(value or b"" for value in stored)
                texts = (value.decode(errors="replace") for value in raw)
                found[key] = Wording(self.compose(*texts), raw)
        return found

    def store(self, row: str, wording: Wording, vector: Vector) -> bool:
        return bool(self._run(self._WRITE, row, *wording.stored, vector.astype("<f4").tobytes()))

    def _run(self, script: str, *arguments: Any) -> Any:
        with hashes.connected() as client:
            names = hashes.RETIRED, codec.TEXT, codec.THEMES
            return client.register_script(script)(args=[*names, *arguments])


def hash_text(text: str, themes: str) -> str:
    return f"Thema: {themes}. Aussage: {text}" if themes.strip() else f"Aussage: {text}"


def described(name: str | None, summary: str | None) -> str:
    return f"{name}: {summary}" if summary and summary.strip() else name or ""


NODES = Source("lzg", ("text",))
HASHES = HashSource("kzg", ("text", "themes"), hash_text)
ENTITIES = Source("entity", ("name", "summary"), described)
FACTS = Source("fact", ("text",))
SOURCES = {
    source.table: source
    for source in (
        NODES,
        HASHES,
        ENTITIES,
        FACTS,
        # Curators can't change these texts. Only a demo's are ever embedded by us.
        Source("knowledge", ("topic", "summary"), described),
        Source("file", ("name", "summary"), described),
    )
}
