"""What she would be given for a question, worked out on the stores as they are."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from django.db.models.functions import Now
from django.utils.translation import gettext as _

from memory.meaning import neighbours
from memory.meaning.model_check import question_vector
from memory.meaning.nearest import exactly
from memory.meaning.vectors import Vector
from memory.query import lookup
from memory.query.memories import Memory
from memory.recall import by_entity, graph, rules
from memory.recall.inputs import Question
from memory.recall.rules import Why
from memory.stores import codec, hashes, refs
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Node, ShortTermEntry
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid

NEAREST_NODES = 8
ENTRIES_MISSED = 2


class Finding(NamedTuple):
    """A memory that she is given, or that she misses."""

    ref: str
    similarity: float | None = None
    """Known for those near the question."""
    path: tuple[rules.Step, ...] = ()
    score: float | None = None
    why: Why | None = None

    @property
    def via(self) -> list[str]:
        return [f"{LONG_TERM.name}:{step.source_id}" for step in self.path]


@dataclass(frozen=True)
class Answer:
    long_term: list[Finding]
    short_term: list[Finding]
    near_misses: list[Finding]
    by_entity: list[by_entity.Discussed]
    about: Finding | None
    """How the memory that was asked about fares."""
    notice: str


def answer(access: Access, asked: Question) -> Answer:
    about = _subject(access, asked.about) if asked.about else None
    text, vector = _embedded(access, asked)
    discussed = by_entity.discussed(access, text)
    nodes = _Nodes(access, vector, asked, discussed)
    notice = hashes.notice()
    entries = [] if notice else list(_entries(access, vector))
    given = [each for each in entries if not each.why]
    missed = [*nodes.missed(), *_without_twins(access, [each for each in entries if each.why])]
    missed.sort(key=lambda each: list(Why).index(each.why or Why.OUTRANKED))
    verdict = _verdict(access, about, vector, nodes, given) if about else None
    if verdict and verdict.why:
        missed = [verdict, *(each for each in missed if each.ref != verdict.ref)]
    return Answer(nodes.quoted(), given, missed, discussed, verdict, notice)


def _subject(access: Access, ref: str) -> Memory:
    memory = lookup.memory(access, ref)
    if memory.carrier not in (LONG_TERM, SHORT_TERM):
        message = _("She recalls only long-term and short-term memories this way.")
        raise Invalid(message, field="about")
    return memory


def _embedded(access: Access, asked: Question) -> tuple[str, Vector]:
    if asked.q:
        return asked.q, question_vector(asked.q)
    if not asked.like:
        raise Invalid(_("Type what the user might say."), field="q")
    memory = lookup.memory(access, asked.like)
    if (vector := neighbours.embedding(access, memory)) is None:
        raise Invalid(_("This memory has no embedding to start from."), field="like")
    return memory.full_text, vector


class _Nodes:
    """Her way through long-term memory."""

    def __init__(
        self, access: Access, vector: Vector, asked: Question, discussed: list[by_entity.Discussed]
    ) -> None:
        self.access, self.mood = access, asked.emotion
        found = exactly(access, LONG_TERM, vector, NEAREST_NODES, Node.objects.of(access))
        self.similarities = {near.id: near.similarity for near, _is_active in found}
        self.near = graph.candidates(access, self.similarities)
        close = [pk for pk, cosine in self.similarities.items() if cosine >= rules.SEED_COSINE]
        self.close = [self.near[pk] for pk in close if pk in self.near]
        self.seeds = [node for node in self.close if node.active][: rules.SEEDS]
        self.pool = rules.spread(self.seeds, asked.hops, partial(graph.follow, access))
        self.best = [each.node.id for each in rules.ranked(self.pool, self.mood)]
        self.can_spread = bool(self.seeds and asked.hops)
        self.discussed = discussed

    def quoted(self) -> list[Finding]:
        return [self.finding(pk) for pk in self.best[: rules.QUOTED]]

    def missed(self) -> Iterator[Finding]:
        bound = [refs.parse(ref)[1] for each in self.discussed for ref in each.nodes]
        related = bound if self.can_spread else []
        near = [pk for pk in self.similarities if pk in self.near and self.near[pk].active]
        close = [node.id for node in self.close]
        for pk in dict.fromkeys([*self.best, *close, *self.pool, *near, *related]):
            node = self.pool[pk].node if pk in self.pool else self.near.get(pk)
            is_related = pk in related and pk not in near
            finding = self.finding(pk, is_active=not node or node.active, is_related=is_related)
            if finding.why:
                yield finding

    def finding(self, pk: int, is_active: bool = True, is_related: bool = False) -> Finding:
        reached, similarity = self.pool.get(pk), self.similarities.get(pk)
        why = rules.why_not(is_active, bool(reached), similarity or 0, is_related)
        return Finding(
            f"{LONG_TERM.name}:{pk}",
            similarity,
            path=reached.path if reached else (),
            score=reached.score(self.mood) if reached else None,
            why=None if pk in self.best[: rules.QUOTED] else why,
        )

    def verdict(self, memory: Memory, similarity: float) -> Finding:
        self.similarities.setdefault(memory.id, similarity)
        seeds = Node.objects.of(self.access).filter(pk__in=[seed.id for seed in self.seeds])
        is_related = seeds.filter(LONG_TERM.holding(memory.entity_ids)).exists() or any(
            each.entity.pk in memory.entity_ids for each in self.discussed
        )
        return self.finding(memory.id, memory.active, self.can_spread and is_related)


def _entries(access: Access, vector: Vector) -> Iterator[Finding]:
    """The nearest short-term entries. One without a text takes up a place, and isn't quoted."""
    # A broken anchor keeps an entry out of her index.
    rows = ShortTermEntry.objects.of(access).filter(expires_at__gt=Now(), broken_anchor=None)
    found = exactly(access, SHORT_TERM, vector, rules.ENTRIES + ENTRIES_MISSED, rows)
    texts = dict(rows.filter(id__in=[near.id for near, _ in found]).values_list("id", "text"))
    places = misses = 0
    for near, is_active in found:
        why = _why_not_entry(near.similarity, is_active, has_place=places < rules.ENTRIES)
        places += is_active
        misses += why in (Why.TOO_FAR, Why.OUTRANKED)
        if texts.get(near.id, "").strip() and misses <= ENTRIES_MISSED:
            yield Finding(near.ref, near.similarity, why=why)


def _why_not_entry(similarity: float, is_active: bool, has_place: bool) -> Why | None:
    if similarity < rules.Constants.configured().entry_cosine:
        return Why.TOO_FAR
    if not is_active:
        return Why.RETIRED
    return None if has_place else Why.OUTRANKED


def _without_twins(access: Access, entries: list[Finding]) -> list[Finding]:
    """Their nodes speak for them."""
    ids = {refs.parse(each.ref)[1]: each for each in entries}
    listed = set(SHORT_TERM.rows(access).filter(id__in=ids).values_list("id", flat=True))
    return [each for pk, each in ids.items() if pk in listed]


def _verdict(
    access: Access, memory: Memory, vector: Vector, nodes: _Nodes, entries: list[Finding]
) -> Finding:
    own = neighbours.embedding(access, memory)
    similarity = 0.0 if own is None else float(own @ vector)
    if memory.carrier is LONG_TERM:
        verdict = nodes.verdict(memory, similarity)
    else:
        why = _why_not_entry(similarity, memory.active, has_place=False)
        verdict = Finding(memory.ref, similarity, why=why)
    as_entry = (each for each in entries if _key(access, each) == memory.identity)
    return next(as_entry, verdict) if verdict.why else verdict


def _key(access: Access, entry: Finding) -> str:
    return codec.key_of(access.user_id, access.character_id, refs.parse(entry.ref)[1])
