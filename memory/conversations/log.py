"""Past turns, from Novaberg's log. One row holds what both roles said."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import orjson
from django.db.models import (
    BooleanField,
    Case,
    ExpressionWrapper,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextField,
    Value,
    When,
)
from django.db.models.fields.json import KT, KeyTransform
from django.db.models.functions import Cast, Concat, Left
from django.db.models.lookups import IRegex

from memory.conversations.turns import Turn, is_pause
from memory.conversations.utterances import CHARACTER, MALFORMED, USER, Record, Utterance, record
from memory.stores.emotions import NEUTRAL
from memory.stores.models import LogRow
from novaberg_admin.access.grants import Access
from novaberg_admin.times import EARLIEST, LATEST

FELT = {USER: "user_emotion", CHARACTER: "nova_emotion"}
SAID = {USER: "user_prompt", CHARACTER: "response"}
IS_TURN = Q(kind=LogRow.TURN, written_at__range=(EARLIEST, LATEST))
EXCERPT = 200
FIRST_BATCH, LARGEST_BATCH = 160, 5000


class Place(NamedTuple):
    """Rows are ordered by time, and then by id."""

    at: datetime
    id: int

    @property
    def onwards(self) -> Q:
        return Q(written_at__gte=self.at) & (Q(written_at__gt=self.at) | Q(pk__gte=self.id))

    @property
    def before(self) -> Q:
        return Q(written_at__lte=self.at) & (Q(written_at__lt=self.at) | Q(pk__lt=self.id))

    @property
    def next(self) -> "Place":
        return Place(self.at, self.id + 1)


def rows(access: Access) -> QuerySet[LogRow]:
    return LogRow.objects.of(access).filter(IS_TURN).order_by("written_at", "pk")


def turns(found: QuerySet[LogRow]) -> list[Turn]:
    """An impulse's row holds the character's own thought as its prompt. The user never said it."""
    texts = KT("content__herkunft"), _text(USER), _text(CHARACTER)
    read = []
    for pk, turn_id, at, origin, prompt, response in found.values_list(
        "pk", "turn_id", "written_at", *texts
    ):
        is_impulse = origin == LogRow.OWN_IMPULSE
        prompt = "" if is_impulse else prompt or ""
        read.append(Turn(pk, turn_id, at, prompt, response or "", is_impulse))
    return read


def says(patterns: Iterable[str]) -> Subquery:
    """Whether the turn whose id the outer row has holds all of the search's patterns."""
    prompt = Case(When(content__herkunft=LogRow.OWN_IMPULSE, then=None), default=_text(USER))
    words = Concat(prompt, Value("\n"), _text(CHARACTER), output_field=TextField())
    holds = Q(*(IRegex(words, pattern) for pattern in patterns))
    own = LogRow.objects.filter(pk=OuterRef("pk"))
    return Subquery(own.values_list(ExpressionWrapper(holds, BooleanField())))


def first_place(found: QuerySet[LogRow]) -> Place | None:
    row = found.values_list("written_at", "pk").first()
    return Place(*row) if row else None


def place_of(turn: Utterance) -> Place:
    assert turn.at
    return Place(turn.at, turn.key)


def walk(
    access: Access,
    role: str,
    start: Place | None,
    *,
    back: bool = False,
    until: datetime | None = None,
    texts: bool = True,
) -> Iterator[Utterance]:
    """The turns from `start` on, or those before it. `opens` follows the way of the walk."""
    ordered = rows(access).reverse() if back else rows(access)
    if until:
        ordered = ordered.filter(written_at__lte=until)
    columns = (
        Cast(KeyTransform(FELT[role], "content"), TextField()),
        KT("content__herkunft") if role == USER else Value(""),
        Left(_text(role), EXCERPT) if texts else Value(""),
    )
    size, previous = FIRST_BATCH, None
    while True:
        left = ordered.filter(start.before if back else start.onwards) if start else ordered
        # The limit is in a subquery, so that the JSON of only these rows is unpacked.
        batch = ordered.filter(pk__in=left.values("pk")[:size])
        found = list(batch.values_list("pk", "written_at", *columns))
        for key, at, felt, origin, text in found:
            spoken = Record() if origin == LogRow.OWN_IMPULSE else _record(felt)
            yield Utterance(key, at, spoken, text or "", is_pause(previous or at, at))
            previous = at
        if len(found) < size:
            return
        last = Place(found[-1][1], found[-1][0])
        start, size = last if back else last.next, min(size * 3, LARGEST_BATCH)


def latest(access: Access, role: str, wanted: int) -> list[Utterance]:
    """Oldest first, without their words."""
    start = first_place(rows(access).reverse()[wanted - 1 :])
    return list(islice(walk(access, role, start, texts=False), wanted))


def lead_in(access: Access, role: str, first: Utterance, wanted: int) -> list[Utterance]:
    """What came before `first` in its conversation, until `wanted` turns had a feeling."""
    taken = []
    for turn in islice(walk(access, role, place_of(first).next, back=True), 1, None):
        if turn.opens or not wanted:
            break
        taken.append(turn)
        wanted -= bool(turn.record.feeling and turn.record.feeling.emotion is not NEUTRAL)
    return taken[::-1]


def _text(role: str) -> Any:
    return KT(f"content__{SAID[role]}")


@lru_cache(maxsize=4096)
def _record(felt: str | None) -> Record:
    try:
        return record(orjson.loads(felt or "null"), "language_style")
    except orjson.JSONDecodeError:
        return MALFORMED
