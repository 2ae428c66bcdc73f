"""A pair's days of talk: the story's scenes, and everyday conversations that follow an arc."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

import orjson

from memory.demo import turns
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
TWIN_SHARE = 0.03
RETELLINGS = 8


class Conversations:
    def __init__(self, mind: Mind) -> None:
        self.mind, self.story, self.random = mind, mind.story, mind.random
        self._told: set[str] = set()

    def hold(self) -> None:
        scenes = {self._day_of(scene): scene for scene in self.story["scenes"]}
        for age in range(self.mind.plan.days, -1, -1):
            day = self.story.today - timedelta(age)
            if day in scenes:
                self._play(scenes[day], day)
            elif age == 1 or (age and self.random.random() < 0.8):
                self._chat_all_day(day, age)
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
            turn = turns.tell(self.mind, start + position * TURN_GAP, scene["topic"], *line)
            record(self.mind, turn)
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

    def _chat_all_day(self, day: date, age: int) -> None:
        """Talk until both memories hold what the plan wants by the end of this day."""
        mind, plan = self.mind, self.mind.plan
        nodes = round(plan.nodes * (1 - (age - 1) / plan.days))
        short_term = round(plan.short_term * max(0, 1 - (age - 1) / SHORT_TERM_DAYS) ** 1.3)
        starts = sorted(self.random.sample(STARTS, 1 + (short_term > 0) + (plan.nodes > 9999)))
        for held, start in enumerate(starts):
            wanted = max(0, nodes - mind.nodes) + max(0, short_term - mind.short_term)
            at = on_clock(day, start) + timedelta(seconds=self.random.randrange(1200))
            for turn in self._chat(at, age, wanted // (len(starts) - held)):
                turns.log(mind, turn)
                for memory in turns.memories(mind, turn, thorough=False):
                    long, short = max(0, nodes - mind.nodes), max(0, short_term - mind.short_term)
                    if (long or short) and self._is_new(memory.text):
                        is_short = self.random.random() * (long + short) < short
                        is_long = not is_short or self.random.random() < TWIN_SHARE
                        mind.keep(memory, short=is_short, long=is_long)
                        self._remember_telling(memory.text)

    def _chat(self, at: datetime, age: int, length: int) -> Iterator[Turn]:
        random, chapters = self.random, self.story.chapters_on(at.date())
        weights = [chapter.get("weight", 1) for chapter in chapters]
        hard = any(first <= -age <= last for first, last in self.story["hard_times"])
        arc = random.choice(HARD_ARCS if hard else ARCS)
        intensity = random.uniform(0.3, 0.6) + 0.1 * hard
        if length and random.random() < 0.1:
            self._open(at - TURN_GAP)
        chapter = random.choices(chapters, weights)[0]
        for position in range(length):
            mood = arc[position * len(arc) // length]
            for attempt in range(RETELLINGS):
                if attempt or random.random() < 0.5:
                    chapter = random.choices(chapters, weights)[0]
                fitting = [beat for beat in chapter["beats"] if turns.mood_of(beat[0]) == mood]
                emotion, *texts = random.choice(fitting or chapter["beats"])
                arousal = intensity * random.uniform(0.6, 1.3) / (2 if emotion == "neutral" else 1)
                turn = turns.tell(self.mind, at, chapter["topic"], emotion, arousal, *texts)
                if fitting and self._is_new(turn.prompt.remembered):
                    break
            yield self._with_tail(turn)
            at += min(TURN_GAP, LONGEST / length) * random.uniform(0.5, 1)

    def _open(self, at: datetime) -> None:
        """The character speaks first, which leaves no memory."""
        opener = self.random.choice(self.story["openers"])
        turns.log(self.mind, turns.tell(self.mind, at, "", "neutral", 0.2, "", "", opener))

    def _with_tail(self, turn: Turn) -> Turn:
        tails = self.story["tails"].get(turn.user.emotion)
        # A tail speaks of "him" or "her", so the sentence must have named the user.
        if tails and turn.prompt.said != turn.prompt.remembered and self.random.random() < 0.4:
            self._remember_telling(turn.prompt.remembered)
            turn.prompt = turn.prompt.followed_by(self.random.choice(tails))
        return turn

    def _is_new(self, text: str) -> bool:
        return text not in self._told

    def _remember_telling(self, text: str) -> None:
        # A story too small for its plan has to repeat itself.
        if not self.mind.plan.more_entities:
            self._told.add(text)


def record(mind: Mind, turn: Turn) -> None:
    """A turn that matters: it is bound well, and its memories are certain to be kept."""
    turns.log(mind, turn)
    is_recent = (mind.now - turn.at).days < SHORT_TERM_DAYS
    for memory in turns.memories(mind, turn, thorough=True):
        mind.keep(memory, short=is_recent, long=not is_recent)
