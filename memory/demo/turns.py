"""One turn of a conversation: its row in the log, and the memory that it leaves."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from memory.demo.mind import CHARACTER, USER, Memory, Mind, Prompt
from memory.demo.story import Sentence, Teller
from memory.stores.models import LogRow

HEAVY = {
    *("stress", "unsicherheit", "verzweiflung", "traurigkeit"),
    *("frustration", "enttaeuschung", "wut", "aerger"),
}
CALM = {"neutral", "ueberrascht", "verwundert"}
ANSWERING = {
    "-": ["unsicherheit", "traurigkeit", "hoffnung", "neutral"],
    "0": ["neutral", "neugierig"],
    "+": ["freude", "neugierig", "zufriedenheit"],
}
STYLES = {"-": ["emotional", "locker"], "0": ["locker", "fachlich"], "+": ["locker"]}
DAYS_WITH_ORIGIN = 270


def mood_of(emotion: str) -> str:
    return "-" if emotion in HEAVY else "0" if emotion in CALM else "+"


class Feeling(NamedTuple):
    emotion: str
    arousal: float
    language_style: str


@dataclass
class Turn:
    id: str
    at: datetime
    themes: list[str]
    prompt: Sentence
    reply: Sentence
    user: Feeling
    character: Feeling
    invented_names: list[str] = field(default_factory=list)
    """Those that it mentions beyond the story's cast."""


def tell(
    mind: Mind,
    at: datetime,
    emotion: str,
    arousal: float,
    themes: str,
    prompt: str,
    reply: str,
) -> Turn:
    random, mood = mind.random, mood_of(emotion)
    teller = Teller(mind.story, random, at.date())
    return Turn(
        id=f"{random.getrandbits(128):032x}",
        at=at,
        prompt=teller.tell(prompt),
        reply=teller.tell(reply),
        themes=teller.tell(themes).said.split(", "),
        user=Feeling(emotion, round(arousal, 2), random.choice(STYLES[mood])),
        character=Feeling(random.choice(ANSWERING[mood]), round(0.15 + arousal / 2, 2), "locker"),
    )


def log(mind: Mind, turn: Turn) -> None:
    content = {
        "user_prompt": turn.prompt.said,
        "response": turn.reply.said,
        "user_emotion": turn.user._asdict(),
        "nova_emotion": turn.character._asdict(),
    }
    if not turn.prompt.said:
        content["herkunft"] = LogRow.OWN_IMPULSE
    elif (mind.now - turn.at).days < DAYS_WITH_ORIGIN:
        content["herkunft"] = "nutzer_turn"
    row = {"source": "character", "node": "dispatcher", "kind": LogRow.TURN, "content": content}
    mind.bulk.add(LogRow, **mind.plan.pair, **row, turn_id=turn.id, written_at=turn.at)
    if turn.prompt.said:
        mind.prompts.append(Prompt(turn.id, turn.at, turn.prompt.said, turn.character.emotion))


def joined(first: str, second: str) -> str:
    gap = "\n\n" if "\n" in first else " "
    return f"{first}{gap}{second}".strip()


def memory_of(mind: Mind, turn: Turn, *, thorough: bool) -> Memory:
    """Unless it is thorough, Novaberg binds as little as it does in a real store."""
    prompt, reply = turn.prompt.remembered, turn.reply.remembered
    if reply == turn.reply.said:
        memory = Memory(prompt, turn.at, USER, *turn.user, turn.id)
    else:
        memory = Memory(joined(prompt, reply), turn.at, CHARACTER, *turn.character, turn.id)
    names = mind.story.names_in(memory.text) + turn.invented_names
    entity_ids = [mind.cast[name] for name in names]
    if thorough:
        memory.entity_ids, memory.themes = entity_ids, turn.themes
        memory.anchor_id = mind.calendar.events.get(turn.prompt.event)
    else:
        _bind_some(mind, memory, turn.prompt, entity_ids, turn.themes)
    return memory


def _bind_some(
    mind: Mind, memory: Memory, sentence: Sentence, entity_ids: list[int], themes: list[str]
) -> None:
    chance = mind.random.random
    if chance() < mind.plan.loose_share:
        return
    if chance() < 0.29:
        memory.entity_ids = entity_ids
    if sentence.period and chance() < 0.1:
        memory.anchor_id = mind.calendar.anchor(*sentence.period, memory.at)
    if not memory.entity_ids or chance() < 0.93:
        spellings = mind.story["spellings"]
        memory.themes = [
            mind.random.choice(spellings[theme])
            if theme in spellings and chance() < 0.12
            else theme
            for theme in themes
        ]
