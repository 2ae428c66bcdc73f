"""One turn of a conversation: its row in the log, and the memories that it leaves."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from memory.demo.mind import Memory, Mind
from memory.demo.story import Sentence, Teller
from memory.demo.world import invented_word, skewed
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
    topic: str
    themes: list[str]
    prompt: Sentence
    reply: Sentence
    user: Feeling
    character: Feeling


def tell(
    mind: Mind,
    at: datetime,
    topic: str,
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
        topic=topic,
        prompt=teller.tell(prompt),
        reply=teller.tell(reply),
        themes=teller.tell(themes).said.split(", "),
        user=Feeling(emotion, round(arousal, 2), random.choice(STYLES[mood])),
        character=Feeling(random.choice(ANSWERING[mood]), round(0.15 + arousal / 2, 2), "locker"),
    )


def log(mind: Mind, turn: Turn) -> None:
    if not mind.plan.logs_turns:
        return
    content = {
        "user_prompt": turn.prompt.said,
        "response": turn.reply.said,
        "user_emotion": turn.user._asdict(),
        "nova_emotion": turn.character._asdict(),
    }
    if not turn.prompt.said:
        content["herkunft"] = "eigener_impuls"
    elif (mind.now - turn.at).days < DAYS_WITH_ORIGIN:
        content["herkunft"] = "nutzer_turn"
    row = {"source": "character", "node": "dispatcher", "kind": LogRow.TURN, "content": content}
    mind.bulk.add(LogRow, **mind.plan.pair, **row, turn_id=turn.id, written_at=turn.at)


def memories(mind: Mind, turn: Turn, *, thorough: bool) -> list[Memory]:
    """Unless it is thorough, Novaberg binds as little as it does in a real store."""
    voices = [("user", turn.prompt, turn.user)]
    if turn.reply.remembered != turn.reply.said:
        voices.append(("assistant", turn.reply, turn.character))
    left = []
    for observer, sentence, feeling in voices:
        names = mind.story.names_in(sentence.remembered)
        memory = Memory(sentence.remembered, turn.at, turn.topic)
        memory.observer, memory.turn_id = observer, turn.id
        memory.emotion, memory.arousal, memory.style = feeling
        if thorough:
            memory.entity_ids, memory.themes = [mind.cast[name] for name in names], turn.themes
            memory.anchor_id = mind.calendar.events.get(sentence.event)
        else:
            _bind_some(mind, memory, sentence, names, turn.themes)
        left.append(memory)
    return left


def _bind_some(
    mind: Mind, memory: Memory, sentence: Sentence, names: list[str], themes: list[str]
) -> None:
    chance, plan = mind.random.random, mind.plan
    if plan.more_entities and chance() < 0.7:
        name = invented_word(skewed(mind.random, plan.more_entities))
        theme = invented_word(skewed(mind.random, plan.more_themes)) + "kunde"
        memory.text += " " + mind.story["aside"].format(entity=name, theme=theme)
        names, themes = [*names, name], [*themes, theme]
    if chance() < (0.13 if names and sentence.period else 0.02):
        return
    if chance() < 0.29:
        memory.entity_ids = [mind.cast[name] for name in names]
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
