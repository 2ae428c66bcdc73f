"""Conversations as Novaberg stores them. A turn is (emotion, arousal)."""

import json
from datetime import UTC, datetime, timedelta

from memory.stores.models import LogRow
from tests import novaberg

START = datetime(2026, 6, 1, 10, tzinfo=UTC)
MINUTE = timedelta(minutes=1)
DISMISSAL = [("freude", 0.5), ("freude", 0.6), ("stress", 0.8), ("neutral", 0.2), ("wut", 0.9)]


def logged(turns, start=START, step=MINUTE, field="user_emotion", text="Satz", **pair):
    """The ids of the rows."""
    rows = [
        LogRow(
            turn_id=f"{start:%j%H}-{number}",
            written_at=start + number * step,
            source="chat",
            node="ende",
            kind=LogRow.TURN,
            **novaberg.PAIR | pair,
            content={
                "user_prompt": f"{text} {number}",
                "response": f"Antwort {number}",
                field: {"emotion": emotion, "arousal": arousal, "language_style": "locker"},
            },
        )
        for number, (emotion, arousal) in enumerate(turns)
    ]
    LogRow.insert(rows)
    return [row.pk for row in rows]


def live(turns, role="user", key="session:meister:nova:turns", text="Satz", start=START):
    for number, (emotion, arousal) in enumerate(turns):
        item = {
            "rolle": role,
            "inhalt": f"{text} {number}",
            "zeit": (start + number * MINUTE).timestamp(),
            "emotion": emotion,
            "arousal": arousal,
            "sprach_stil": "locker",
        }
        novaberg.redis().rpush(key, json.dumps(item))
