"""The worker's part: each new or reworded memory is compared with those that came before."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from memory.claims.statements import statement
from memory.claims.verdicts import Dispute, Verdict
from memory.meaning.models import Renewal
from memory.meaning.vectors import Vector, batches, hash_vectors, unpacked
from memory.review.catalogue import Catalogue, Member
from memory.review.models import Clash, Reading
from memory.review.sources import IS_ITS_READING, OF_PAIR, READINGS, STORES, pair_of, recallable
from memory.stores import codec
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Node, ShortTermEntry
from novaberg_admin import versions
from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import known_pairs
from novaberg_admin.cache import Tables
from novaberg_admin.database import fetch, insert_rows, patiently
from novaberg_admin.errors import Unavailable
from novaberg_admin.jobs.routines import routine
from novaberg_admin.versions import Version
from timeline.periods import local

BATCH = 500
_AWAITS_VECTOR = f"""(m.store, m.key) IN (
    SELECT "table", "row" FROM {Renewal._meta.db_table} WHERE kind = '{Renewal.Kind.EMBEDDING}'
)"""


class Round(NamedTuple):
    versions: list[Version]
    horizon: int


class Unread(NamedTuple):
    reading_id: int
    store: str
    identity: str
    digest: int
    text: str
    written_at: datetime
    awaits_vector: bool


_catalogues: dict[tuple[str, str], Catalogue] = {}
_last: Round | None = None


@routine(_("Looking for repeats and contradictions"), every=3)
def examine() -> None:
    global _last
    sources: Tables = [*(carrier.model for carrier in STORES), Renewal]
    moment = versions.moment()
    *current, of_readings = moment.versions([*sources, Reading])
    if _last and _last.versions == [*current, of_readings]:
        return
    pairs = {*_catalogues, *known_pairs()}
    if not _last:
        pairs.update(Reading.objects.values_list("user_id", "character_id").distinct())
    touched = _touched_since(_last.horizon) if _last else None
    for pair in sorted(pairs):
        access, catalogue = Access.of_operator(*pair), _catalogues.setdefault(pair, Catalogue())
        if touched is not None:
            _catch_up(access, catalogue, touched)
        if touched is None or not _is_complete(access):
            _catch_up(access, catalogue, None)
    _last = Round([*current, *versions.moment().versions([Reading])], moment.horizon)


def _touched_since(horizon: int) -> list[str] | None:
    """The identities that most likely need a look. None if they are many."""
    selects = [
        f"""SELECT {model.fields()[name].column} FROM {model._meta.db_table}
        WHERE {versions.written_since(horizon)}"""
        for model, name in [(Node, "source_key"), (ShortTermEntry, "key")]
        if model.installed()
    ]
    selects.append(f"SELECT identity FROM {READINGS} WHERE awaits_vector")
    found = fetch(f"{' UNION ALL '.join(selects)} LIMIT {BATCH + 1}")
    return [identity for (identity,) in found] if len(found) <= BATCH else None


def _is_complete(access: Access) -> bool:
    """Whether memories and readings match. Two sums tell that in a fraction of a join's time."""
    total = "SELECT sum(hashtextextended(identity, digest)) FROM"
    sums = f"({total} {recallable(access)}), ({total} {READINGS} r WHERE {OF_PAIR})"
    [(of_memories, of_readings)] = fetch(f"SELECT {sums}", pair_of(access))
    return bool(of_memories == of_readings)


def _catch_up(access: Access, catalogue: Catalogue, among: list[str] | None) -> None:
    chosen = "true" if among is None else "identity = ANY(%(among)s::text[])"
    params = pair_of(access) | {"among": among}
    _drop_outdated(access, chosen, params)
    read = set(Reading.objects.of(access).values_list("pk", flat=True))
    catalogue.remove(catalogue.group_of.keys() - read)
    unread = fetch(
        f"""SELECT identity FROM {recallable(access)}
        WHERE {chosen} AND NOT EXISTS (SELECT FROM {READINGS} r WHERE {IS_ITS_READING})
        ORDER BY store DESC, id""",
        params,
    )
    if unread:
        _load(access, catalogue, sorted(read - catalogue.group_of.keys()))
    for batch in batches([identity for (identity,) in unread], BATCH):
        _examine(access, catalogue, batch)
    if len(unread) > BATCH:
        fetch(f"ANALYZE {READINGS}")


def _drop_outdated(access: Access, chosen: str, params: dict[str, object]) -> None:
    """One that its group has left alone is read again, as those who left may have barred others."""
    left = fetch(
        f"""DELETE FROM {READINGS} r WHERE {OF_PAIR} AND {chosen} AND NOT EXISTS (
            SELECT FROM {recallable(access)}
            WHERE {chosen} AND r.identity = m.identity AND r.digest = m.digest
            AND (NOT r.awaits_vector OR {_AWAITS_VECTOR})
        ) RETURNING group_id""",
        params,
    )
    fetch(
        f"""DELETE FROM {READINGS} WHERE group_id IN (
            SELECT group_id FROM {READINGS} WHERE group_id = ANY(%s) GROUP BY 1 HAVING count(*) = 1
        )""",
        [[group for (group,) in left]],
    )
    for side in "first_group", "second_group":
        fetch(
            f"""DELETE FROM {Clash._meta.db_table} r WHERE {OF_PAIR}
            AND NOT EXISTS (SELECT FROM {READINGS} WHERE group_id = {side})""",
            pair_of(access),
        )


def _load(access: Access, catalogue: Catalogue, reading_ids: list[int]) -> None:
    """What an earlier worker has read."""
    sql = f"""SELECT r.id, group_id, text, written_at FROM {recallable(access)}
        JOIN {READINGS} r ON {IS_ITS_READING} WHERE r.id = ANY(%(ids)s) ORDER BY r.id"""
    for batch in batches(reading_ids, 10 * BATCH):
        for pk, group_id, text, written_at in fetch(sql, pair_of(access) | {"ids": batch}):
            catalogue.add(Member(pk, statement(text, local(written_at).date())), group_id)


def _examine(access: Access, catalogue: Catalogue, identities: list[str]) -> None:
    rows = fetch(
        f"""SELECT nextval(pg_get_serial_sequence('{READINGS}', 'id')), * FROM (
            SELECT store, identity, digest, text, written_at, {_AWAITS_VECTOR}
            FROM {recallable(access)} WHERE identity = ANY(%(identities)s) ORDER BY store DESC, id
        ) unread""",
        {"identities": identities},
    )
    unread = {row[0]: Unread(*row) for row in rows}
    vectors, clashes = _Vectors(unread), set()
    for pk, memory in unread.items():
        said = statement(memory.text, local(memory.written_at).date())
        home, opposed = catalogue.examine(said, partial(vectors.cosines, pk))
        group_id = home.id if home else pk
        clashes |= {(*sorted([group.id, group_id]), why, None) for group, why in opposed.items()}
        clashes |= {_of_places(group_id, g.id, d) for g, d in catalogue.disputes(said).items()}
        catalogue.add(Member(pk, said), group_id)
    patiently(partial(_save, access, catalogue, list(unread.values()), list(clashes)))


def _of_places(own: int, other: int, disputed: Dispute) -> tuple[int, int, Verdict, int]:
    """The same matter has the same number, and the same place first, from either side."""
    (first, first_group), (second, second_group) = sorted(
        [(disputed.here, own), (disputed.there, other)]
    )
    matter = blake2b(repr([disputed.kind, disputed.subject, first, second]).encode(), digest_size=7)
    return first_group, second_group, Verdict.PLACE, int.from_bytes(matter.digest())


@transaction.atomic
def _save(
    access: Access, catalogue: Catalogue, read: list[Unread], clashes: list[tuple[object, ...]]
) -> None:
    """An entry that has expired meanwhile gets no reading."""
    pair = {"user_id": access.user_id, "character_id": access.character_id}
    keys = [memory.identity for memory in read if memory.store == SHORT_TERM.name]
    held = f"SELECT key FROM {ShortTermEntry._meta.db_table} WHERE key = ANY(%s) FOR KEY SHARE"
    alive = {key for (key,) in fetch(held, [keys])}
    readings = [
        {
            "id": memory.reading_id,
            "identity": memory.identity,
            "entry_key": memory.identity if memory.identity in alive else None,
            "digest": memory.digest,
            "group_id": catalogue.group_of[memory.reading_id].id,
            "awaits_vector": memory.awaits_vector,
            **pair,
        }
        for memory in read
        if memory.store == LONG_TERM.name or memory.identity in alive
    ]
    insert_rows(Reading, readings)
    names = "first_group", "second_group", "reason", "matter"
    insert_rows(Clash, [dict(zip(names, each, strict=True)) | pair for each in clashes])


class _Vectors:
    """By reading, for one batch. A vector that is about to be renewed counts as none."""

    _SQL = f"""SELECT wanted.id, identity, (
        SELECT vector_send({Node.fields()["embedding"].column}) FROM {Node._meta.db_table}
        WHERE {Node.fields()["source_key"].column} = identity
    ) FROM (
        SELECT id, identity FROM {READINGS} WHERE id = ANY(%(ids)s) AND NOT awaits_vector
        UNION ALL SELECT * FROM unnest(%(new_ids)s::bigint[], %(identities)s::text[])
    ) wanted"""

    def __init__(self, unread: dict[int, Unread]) -> None:
        self._new = {pk: each.identity for pk, each in unread.items() if not each.awaits_vector}
        self._known: dict[int, Vector] = {}

    def cosines(self, own: int, others: Sequence[int]) -> list[float]:
        if ids := list({own, *others} - self._known.keys()):
            self._read(ids)
        return [float(self._known[own] @ self._known[other]) for other in others]

    def _read(self, ids: list[int]) -> None:
        new = {pk: self._new[pk] for pk in ids if pk in self._new}
        found = fetch(self._SQL, {"ids": ids, "new_ids": [*new], "identities": [*new.values()]})
        self._known |= dict.fromkeys(ids, unpacked(None))
        self._known |= {pk: unpacked(packed) for pk, _identity, packed in found}
        if keys := {pk: key for pk, key, packed in found if not packed and codec.is_key(key)}:
            with suppress(Unavailable):
                self._known |= zip(keys, hash_vectors(list(keys.values())), strict=True)
