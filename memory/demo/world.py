"""What memories are bound to: a user's entities, and a pair's timeline."""

from datetime import date, datetime, time, timedelta
from random import Random
from typing import Any

from memory.demo.bulk import Bulk
from memory.demo.plan import Plan
from memory.demo.story import Story
from memory.meaning import imitation
from memory.meaning.sources import described
from memory.stores.models import Entity
from timeline import anchors, types
from timeline.models import Entry
from timeline.periods import Period, add_months, on_clock

SYLLABLES = [
    *("al", "ber", "cho", "da", "el", "fen", "gar", "hil", "in", "jo", "kau"),
    *("len", "mar", "nö", "os", "pet", "ri", "sel", "tü", "ul", "ven", "wa"),
]


def invented_word(number: int) -> str:
    """A different word for each number, of at least three syllables."""
    word, number = "", number + len(SYLLABLES) ** 2
    while number:
        number, digit = divmod(number, len(SYLLABLES))
        word += SYLLABLES[digit]
    return word.capitalize()


def skewed(random: Random, count: int) -> int:
    """A number below `count`, by Zipf's law."""
    return int((count + 1) ** random.random()) - 1


class Cast(dict[str, int]):
    """A user's entity ids by name. Asking for a new name creates it."""

    def __init__(self, bulk: Bulk, plan: Plan, story: Story, now: datetime) -> None:
        self._bulk, self._plan, self._since = bulk, plan, now - timedelta(plan.days)
        for name, kind, summary in story["cast"]:
            self[name] = self.create(name, summary or None, type=kind)
        for name in map(invented_word, range(plan.more_entities)):
            self[name] = self.create(name)

    def __missing__(self, name: str) -> int:
        return self.setdefault(name, self.create(name))

    def create(self, name: str, summary: str | None = None, **values: Any) -> int:
        times = dict.fromkeys(("written_at", "valid_at", "last_touched"), self._since)
        values |= {"summary": summary, "embedding": imitation.embed(described(name, summary))}
        row = self._bulk.add(Entity, user_id=self._plan.user_id, name=name, **times, **values)
        return int(row["id"])


class Calendar:
    def __init__(self, bulk: Bulk, plan: Plan, story: Story, cast: Cast, now: datetime) -> None:
        self._bulk, self._plan, self._story, self._cast, self._now = bulk, plan, story, cast, now
        self._anchors: dict[Period, int] = {}
        self.events = {key: self._event(key, event) for key, event in story["events"].items()}

    def add(self, kind: str, title: str, period: Period, /, **values: Any) -> dict[str, Any]:
        written_at = min(period.start, self._now) - timedelta(days=6, minutes=len(title))
        entry = {
            **self._plan.pair,
            **types.TYPES[kind].flags._asdict(),
            "type": kind,
            "title": title,
            "details": None,
            "start": period.start,
            "end": period.end,
            "precision": period.precision.value,
            "themes": types.first_themes(kind),
            "entity_ids": [],
            "written_at": max(written_at, self._now - timedelta(self._plan.days)),
            "follow_up_at": types.follow_up(kind, period, False, self._now),
            "active": True,
            "successor_id": None,
        }
        return self._bulk.add(Entry, **entry | values)

    def add_anchor(self, period: Period, **values: Any) -> int:
        return int(self.add(types.ANCHOR, anchors.title_of(period), period, **values)["id"])

    def anchor(self, day: date, precision: str, written_at: datetime) -> int:
        period = Period.checked(day, precision)
        if period not in self._anchors:
            self._anchors[period] = self.add_anchor(period, written_at=written_at)
        return self._anchors[period]

    def add_more(self, random: Random) -> None:
        kinds = [types.APPOINTMENT] * 12 + list(types.EDITABLE_TYPES)
        titles = [event["title"] for event in self._story["events"].values()]
        for number in range(self._plan.more_entries):
            kind = random.choice(kinds)
            day = self._story.today + timedelta(random.randint(-self._plan.days, 120))
            timed = kind == types.APPOINTMENT
            start = on_clock(day, time(random.randint(8, 19) if timed else 0))
            title = f"{random.choice(titles)} ({invented_word(number)})"
            self.add(kind, title, Period.checked(start, "minute" if timed else "day"))

    def morning(self, days_ahead: int | None) -> datetime | None:
        if days_ahead is None:
            return None
        return on_clock(self._story.today + timedelta(days_ahead), time(9))

    def _event(self, key: str, event: dict[str, Any]) -> int:
        day = add_months(self._story.day_of(key), -12 * event.get("years_ago", 0))
        start, end = (
            on_clock(day, time.fromisoformat(event[clock])) if clock in event else None
            for clock in ("at", "until")
        )
        last = self._story.today + timedelta(event["last"]) if "last" in event else None
        precision = event.get("precision", "minute" if start else "day")
        entry = self.add(
            event["type"],
            event["title"],
            Period.checked(start or day, precision, end or last),
            details=event.get("details"),
            entity_ids=[self._cast[name] for name in event.get("entities", [])],
        )
        entry["follow_up_at"] = self.morning(event.get("follow_up")) or entry["follow_up_at"]
        return int(entry["id"])
