"""A role's past turns, tallied by day.

Unpacking years of the log takes seconds. So it is cut into blocks, and a block's tallies are kept
for as long as it holds the same rows.
"""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, DateTimeField, Func, Sum, Value
from django.utils.timezone import get_default_timezone

from memory.conversations import log
from memory.conversations.excerpts import Excerpt
from memory.conversations.utterances import LOG, Flaw, Reason
from memory.emotion.direction import TURNING_POINTS, Direction
from memory.emotion.models import TalliedBlock
from memory.emotion.replay import replay
from memory.stores.emotion_constants import configured
from memory.stores.emotions import NEUTRAL, Sector
from memory.stores.models import LogRow
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from timeline.periods import DAY

BLOCK = timedelta(days=30)
EDITION = 2
"""Raise it when the way of counting changes, and every block is counted again."""
ORIGIN = datetime(2000, 1, 1, tzinfo=UTC)

Kind = Sector | Direction | None
"""What is tallied: the turns of a sector, turning points, and as None the neutral turns."""
_KINDS: dict[object, Kind] = {kind: kind for kind in [*Sector, *Direction, None]}


class Tally(NamedTuple):
    number: int
    arousal: float
    key: int
    """The row of the most aroused turn, and of equals the last."""


Tallies = dict[Kind, Tally]


class Course(NamedTuple):
    days: list[tuple[date, Tallies]]
    """Oldest first. A day on the edge of two blocks comes twice."""
    flaws: list[tuple[date, Flaw, int]]


def course(access: Access, role: str, first: date, last: date) -> Course:
    key = ("log blocks", access.character_id)
    blocks = [
        _block(access.user_id, access.character_id, role, start, rows)
        for start, rows in remember(access.user_id, key, lambda: _blocks(access), [LogRow])
        if first <= (start + BLOCK + DAY).date() and (start - DAY).date() <= last
    ]
    return Course(
        [each for block in blocks for each in block.days if first <= each[0] <= last],
        [each for block in blocks for each in block.flaws if first <= each[0] <= last],
    )


def merged(parts: list[Tallies]) -> Tallies:
    by_kind: dict[Kind, list[Tally]] = defaultdict(list)
    for tallies in parts:
        for kind, tally in tallies.items():
            by_kind[kind].append(tally)
    return {kind: _summed(found) for kind, found in by_kind.items()}


def _summed(tallies: list[Tally]) -> Tally:
    numbers, arousals, keys = zip(*tallies, strict=True)
    return Tally(sum(numbers), *max(zip(arousals, keys, strict=True)))


def _blocks(access: Access) -> list[tuple[datetime, str]]:
    """Each block's start, and a fingerprint of its rows. The log's rows are never edited."""
    start = Func(
        Value(BLOCK), "written_at", Value(ORIGIN), function="date_bin", output_field=DateTimeField()
    )
    blocks = log.rows(access).values(start=start).annotate(rows=Count("*"), ids=Sum("pk"))
    return [(b["start"], f"{b['rows']} {b['ids']}") for b in blocks.order_by("start")]


@lru_cache(maxsize=512)
def _block(user_id: str, character_id: str, role: str, start: datetime, rows: str) -> Course:
    which = {"user_id": user_id, "character_id": character_id, "role": role, "start": start}
    source = f"{EDITION} {rows} {configured().direction_turns} {settings.TIME_ZONE}"
    if not (block := TalliedBlock.objects.filter(source=source, **which).first()):
        block = TalliedBlock(source=source, **which)
        _count(Access.of_operator(user_id, character_id), block)
        TalliedBlock.objects.bulk_create(
            [block],
            update_conflicts=True,
            unique_fields=list(which),
            update_fields=["source", "tallies", "flaws"],
        )
    return Course(
        [
            (date.fromordinal(day), {_KINDS[kind]: Tally(*tally) for kind, tally in tallies})
            for day, tallies in block.tallies
        ],
        [(date.fromordinal(d), Flaw(Reason(why), name), n) for d, why, name, n in block.flaws],
    )


def _count(access: Access, block: TalliedBlock) -> None:
    zone, constants, role = get_default_timezone(), configured(), block.role
    until = block.start + BLOCK - timedelta.resolution
    turns = list(log.walk(access, role, log.Place(block.start, 0), until=until, texts=False))
    earlier = log.lead_in(access, role, turns[0], constants.direction_turns + 1) if turns else []
    day_of = {turn.key: log.place_of(turn).at.astimezone(zone).toordinal() for turn in turns}
    flaws = Counter((day_of[turn.key], flaw) for turn in turns for flaw in turn.record.flaws)
    days: dict[int, dict[Kind, list[Tally]]] = defaultdict(lambda: defaultdict(list))
    heading = Direction.PLATEAU
    for step in replay(Excerpt(role, LOG, [*earlier, *turns]), constants):
        _number, turn, feeling = step.spoken
        before, heading = heading, step.direction
        if turn.key in day_of:
            kinds, tally = days[day_of[turn.key]], Tally(1, feeling.arousal, turn.key)
            kinds[None if feeling.emotion is NEUTRAL else feeling.emotion.sector].append(tally)
            if heading is not before and heading in TURNING_POINTS:
                kinds[heading].append(tally)
    block.tallies = [
        (day, [(kind, _summed(tallies)) for kind, tallies in kinds.items()])
        for day, kinds in days.items()
    ]
    block.flaws = [(day, *flaw, number) for (day, flaw), number in flaws.items()]
