"""A pair's days of talk: the story's scenes, and everyday conversations that follow an arc."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

import orjson

from memory.demo import agenda, thoughts, turns
from memory.demo.mind import SHORT_TERM_DAYS, Mind
from memory.demo.turns import Turn
from timeline.periods import local, on_clock

# The mood from a conversation's start to its end: heavy, calm or light.
ARCS = ["0++", "+0+", "0+0", "++", "+", "00+", "-0+", "0-0+", "--++", "+0-"]
HARD_ARCS = ["--", "0--", "+--", "-0-", "--0", "--+"]
# Further apart than the pause that ends a conversation.
STARTS = [time(8), time(13, 30), time(19)]
LONGEST, TURN_GAP = timedelta(hours=1), timedelta(minutes=2)
SESSION_LIFETIME = timedelta(hours=4)
PROMOTED_SHARE = 0.3
RETELLINGS = 8
MOST_TOLD = 3000
"""After this many sentences, the user may say one of them again."""


class Conversations:
    def __init__(self, mind: Mind) -> None:
        self.mind, self.story, self.random = mind, mind.story, mind.random
        self._agenda = agenda.deal(mind)
        self._told: set[str] = set()

    def hold(self) -> None:
        scenes = {self._day_of(scene): scene for scene in self.story["scenes"]}
        for age in range(self.mind.plan.days, -1, -1):
            day = self.story.today - timedelta(age)
            chance = 0.8 if self.mind.plan.nodes else 0.1
            if age == 1 or day in self._agenda or (age and self.random.random() < chance):
                self._talk(day, age, STARTS[:-1] if day in scenes else STARTS)
            if day in scenes:
                self._play(scenes[day], day)
            self.mind.bulk.flush_if_full()

    def _day_of(self, scene: dict[str, Any]) -> date:
        if "event" in scene:
            return self.story.day_of(scene["event"])
        return self.story.today + timedelta(scene.get("day", 0))

    def _play(self, scene: dict[str, Any], day: date) -> None:
        start = on_clock(day, time(20))
        if scene.get("live"):
            start = local(self.mind.now - len(scene["turns"]) * TURN_GAP)
        for position, line in enumerate(scene["turns"]):
            turn = turns.tell(self.mind, start + position * TURN_GAP, *line)
            self._record(turn, thorough=True)
            if scene.get("live"):
                self._add_to_session(turn)

    def _add_to_session(self, turn: Turn) -> None:
        plan, redis = self.mind.plan, self.mind.bulk.redis
        key = f"session:{plan.user_id}:{plan.character_id}:turns"
        voices = [("user", turn.prompt, turn.user), ("assistant", turn.reply, turn.character)]
        for delay, (role, sentence, feeling) in enumerate(voices):
            item = {"rolle": role, "inhalt": sentence.said, "zeit": turn.at.timestamp() + delay}
            item |= dict(zip(("emotion", "arousal", "sprach_stil"), feeling, strict=True))
            redis.rpush(key, orjson.dumps(item))
        redis.expireat(key, turn.at + SESSION_LIFETIME)

    def _talk(self, day: date, age: int, possible_starts: list[time]) -> None:
        """The day's agenda, and small talk until both memories hold what the plan wants."""
        mind, plan, random = self.mind, self.mind.plan, self.random
        nodes = round(plan.nodes * (1 - (age - 1) / plan.days))
        short_term = round(plan.short_term * max(0, 1 - (age - 1) / SHORT_TERM_DAYS) ** 1.3)
        conversations = min(1 + (short_term > 0) + (plan.nodes > 9999), len(possible_starts))
        for held, start in enumerate(sorted(random.sample(possible_starts, conversations))):
            at = on_clock(day, start) + timedelta(seconds=random.randrange(1200))
            for line in self._agenda.pop(day, []):
                turn = turns.tell(mind, at, line.emotion, random.uniform(0.25, 0.7), *line[1:4])
                self._record(turn, line.thorough, line.frequency)
                at += TURN_GAP
            wanted = max(0, nodes - mind.nodes) + max(0, short_term - mind.short_term)
            length = wanted // (conversations - held) if plan.nodes else random.randint(1, 5)
            for turn in self._small_talk(at, age, length):
                long, short = max(0, nodes - mind.nodes), max(0, short_term - mind.short_term)
                if long or short:
                    thoughts.deepen(mind, turn)
                    memory = turns.memory_of(mind, turn, thorough=False)
                    is_short = random.random() * (long + short) < short
                    mind.keep(memory, short=is_short, long=not is_short)
                turns.log(mind, turn)

    def _record(self, turn: Turn, thorough: bool, frequency: int = 0) -> None:
        turns.log(self.mind, turn)
        memory = turns.memory_of(self.mind, turn, thorough=thorough)
        memory.frequency = frequency
        is_recent = (self.mind.now - turn.at).days < SHORT_TERM_DAYS
        # A stated frequency of 1 keeps a recent memory in the short term.
        is_promoted = frequency > 1 if frequency else self.random.random() < PROMOTED_SHARE
        self.mind.keep(memory, short=is_recent, long=not is_recent or is_promoted)

    def _small_talk(self, at: datetime, age: int, length: int) -> Iterator[Turn]:
        random, chapters = self.random, self.story.chapters_on(at.date())
        weights = [chapter.get("weight", 1) for chapter in chapters]
        hard = any(first <= -age <= last for first, last in self.story["hard_times"])
        arc = random.choice(HARD_ARCS if hard else ARCS)
        intensity = random.uniform(0.3, 0.6) + 0.1 * hard
        chapter = random.choices(chapters, weights)[0]
        for position in range(length):
            mood = arc[position * len(arc) // length]
            for attempt in range(RETELLINGS):
                if attempt or random.random() < 0.5:
                    chapter = random.choices(chapters, weights)[0]
                fitting = [beat for beat in chapter["beats"] if turns.mood_of(beat[0]) == mood]
                emotion, *texts, _answer = random.choice(fitting or chapter["beats"])
                arousal = intensity * random.uniform(0.6, 1.3) / (2 if emotion == "neutral" else 1)
                turn = turns.tell(self.mind, at, emotion, arousal, *texts)
                if fitting and turn.prompt.said not in self._told:
                    break
            if len(self._told) == MOST_TOLD:
                self._told.clear()
            self._told.add(turn.prompt.said)
            yield turn
            at += min(TURN_GAP, LONGEST / length) * random.uniform(0.5, 1)
