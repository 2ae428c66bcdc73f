"""The stores beside the two memories: notes, facts, objects, knowledge and files."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any

from memory.demo import turns
from memory.demo.mind import Mind
from memory.demo.story import Teller
from memory.meaning import imitation
from memory.meaning.sources import described
from memory.stores.models import (
    Fact,
    File,
    Folder,
    Knowledge,
    Note,
    Object,
    ObjectTurn,
    Property,
    Situation,
)
from memory.stores.relations import RELATIONS
from timeline.periods import on_clock

SINGLE_VALUED = {name for name, relation in RELATIONS.items() if relation.single_valued}


def add_records(mind: Mind) -> None:
    _add_notes(mind)
    _add_facts(mind)
    for number, thing in enumerate(mind.story["objects"]):
        _add_object(mind, time(7, 30 + number), *thing)
    for topic, title, summary, at in _documents(mind, "knowledge", mind.plan.knowledge):
        add_knowledge(mind, topic, title, summary, at)
    _add_files(mind)


def days_ago(mind: Mind, days: int) -> datetime:
    clock = time(mind.random.randint(8, 21), mind.random.randrange(60))
    return on_clock(mind.story.today - timedelta(days), clock)


def _add_notes(mind: Mind) -> None:
    for note in mind.story["notes"]:
        at, is_bound = days_ago(mind, note["age"]), "themes" in note
        names = mind.story.names_in(f"{note['name']} {note['text']}") if is_bound else []
        mind.bulk.add(
            Note,
            user_id=mind.plan.user_id,
            name=note["name"],
            type=note["kind"],
            text=note["text"],
            status=Note.ARCHIVED if note.get("archived") else Note.OPEN,
            themes=note.get("themes"),
            entity_ids=[mind.cast[name] for name in names] or None,
            anchor_id=mind.calendar.events.get(note.get("event")),
            due_at=mind.calendar.morning(note.get("due")),
            follow_up_at=mind.calendar.morning(note.get("follow_up")),
            **dict.fromkeys(("written_at", "updated_at", "last_touched"), at),
        )


def _add_facts(mind: Mind) -> None:
    latest: dict[tuple[str, str], dict[str, Any]] = {}
    for subject, relation, value, age, *event in mind.story["facts"]:
        at, text = days_ago(mind, age), f"{subject} {relation.replace('_', ' ')} {value}"
        is_entity = value in mind.story.cast
        if relation in SINGLE_VALUED and (subject, relation) in latest:
            latest[subject, relation].update(active=False, invalid_at=at)
        latest[subject, relation] = mind.bulk.add(
            Fact,
            **mind.plan.pair,
            subject_id=mind.cast[subject],
            relation=relation,
            object_id=mind.cast[value] if is_entity else None,
            object_value=None if is_entity else value,
            text=text,
            embedding=imitation.embed(text),
            origin="extraktion",
            single_valued=relation in SINGLE_VALUED,
            strength=1.0,
            anchor_id=mind.calendar.events[event[0]] if event else None,
            active=True,
            invalid_at=None,
            follow_up_at=mind.calendar.morning(3 if event else None),
            **dict.fromkeys(("written_at", "valid_at", "last_touched"), at),
        )


def _add_object(
    mind: Mind, clock: time, topic: str, name: str, category: str, entity: str, said: list[Any]
) -> None:
    add, pair = mind.bulk.add, mind.plan.pair
    thing = add(Object, **pair, name=name, name_key=name.lower(), category=category)
    thing["entity_id"] = mind.cast[entity] if entity else None
    thing["bound_by"] = "turn_magnet" if entity else None
    latest: dict[str, dict[str, Any]] = {}
    for attribute, value, age, sentence in said:
        at = on_clock(mind.story.today - timedelta(age), clock)
        turn = turns.tell(mind, at, "neutral", 0.3, name, sentence, mind.story["noted"])
        turns.log(mind, turn)
        thing.setdefault("written_at", at)
        of_turn = {"turn_id": turn.id, "written_at": at}
        about = {"topic": topic, "subject": name, "goal": "", "manner": "", "origin": "frisch"}
        seen = {"things": [{"name": name}], "embedding": imitation.embed(name)}
        situation = add(Situation, **pair, **of_turn, **about, **seen)
        add(ObjectTurn, **of_turn, situation_id=situation["id"], object_id=thing["id"], acute=True)
        stated = add(
            Property,
            **of_turn,
            object_id=thing["id"],
            name=attribute,
            name_key=attribute.lower(),
            value=value,
            speaker="nutzer",
            confirmed_turn_id=turn.id,
            # Where Novaberg missed the entity, it missed the time as well.
            anchor_id=mind.calendar.events.get(turn.prompt.event) if entity else None,
            active=True,
            invalid_at=None,
            replaced_by_id=None,
        )
        if attribute in latest:
            latest[attribute].update(active=False, invalid_at=at, replaced_by_id=stated["id"])
        latest[attribute] = stated


def add_knowledge(mind: Mind, topic: str, title: str, summary: str, at: datetime) -> dict[str, Any]:
    weight = mind.random.uniform(0.4, 2)
    row = mind.bulk.add(
        Knowledge,
        **mind.plan.pair,
        **_indexed(mind, topic, title, summary),
        topic=title,
        observer="assistant",
        type="wissen",
        mode="recherche",
        first_salience=0.6,
        **dict.fromkeys(("raw_weight", "weight", "decayed_weight"), weight),
        **dict.fromkeys(("written_at", "reinforced_at"), at),
    )
    row["path"] = f"wissen/{mind.plan.character_id}/{row['id']}.md"
    return row


def _add_files(mind: Mind) -> None:
    root, label = mind.story["folder"]
    folder = mind.bulk.add(Folder, **mind.plan.pair, path=root, label=label)
    for topic, path, summary, at in _documents(mind, "files", mind.plan.files):
        mind.bulk.add(
            File,
            **_indexed(mind, topic, PurePosixPath(path).name, summary),
            folder_id=folder["id"],
            path=path,
            name=PurePosixPath(path).name,
            topic=topic,
            size=mind.random.randint(400, 90_000),
            content_hash=sha256(path.encode()).hexdigest(),
            **dict.fromkeys(("written_at", "changed_at"), at),
        )


def _indexed(mind: Mind, topic: str, title: str, summary: str) -> dict[str, Any]:
    names = mind.story.names_in(f"{title} {summary}")
    return {
        "summary": summary,
        "keywords": [topic, *names],
        "embedding": imitation.embed(described(title, summary)),
        "entity_ids": [mind.cast[name] for name in names] if mind.random.random() < 0.3 else None,
        "anchor_id": None,
    }


def _documents(mind: Mind, part: str, count: int) -> Iterator[tuple[str, str, str, datetime]]:
    """Topic, title, summary and time. Titles are numbered once the story runs out of new ones."""
    seen: Counter[str] = Counter()
    for _ in range(count):
        for _attempt in range(30):
            teller = Teller(mind.story, mind.random, mind.story.today)
            topic, title, summary = mind.random.choice(mind.story[part])
            if (title := teller.tell(title).said) not in seen:
                break
        seen[title] += 1
        title += f" ({seen[title]})" * (seen[title] > 1)
        at = days_ago(mind, mind.random.randint(1, mind.plan.days))
        yield topic, title, teller.tell(summary).said, at
