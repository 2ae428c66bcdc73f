"""Plays Novaberg at work, in plain SQL and Redis commands, until its input closes.

It then prints what it did. `python -m tests.faults.player POSTGRES_URL REDIS_URL`
"""

import json
import random
import select
import sys
import time
from collections import Counter, defaultdict

import psycopg
import redis

TIMELINE_SCRIPT = """
    ALTER TABLE timeline ADD COLUMN IF NOT EXISTS remind boolean;
    UPDATE timeline SET conflict_check = true WHERE event_type = 'termin';
    ALTER TABLE notizen ADD COLUMN IF NOT EXISTS timeline_id integer;
    ALTER TABLE lzg_knoten ADD COLUMN IF NOT EXISTS timeline_id integer;
"""
# The real order of its other scripts is unknown, so these take the ones that suit us least.
CORE_SCRIPT = """
    ALTER TABLE lzg_knoten ADD COLUMN IF NOT EXISTS haeufigkeit integer;
    ALTER TABLE entitaeten ADD COLUMN IF NOT EXISTS zusammenfassung text;
    ALTER TABLE timeline ADD COLUMN IF NOT EXISTS remind boolean;
"""
INDEX_SCRIPT = """
    CREATE INDEX IF NOT EXISTS node_user ON lzg_knoten (user_id);
    ALTER TABLE timeline ADD COLUMN IF NOT EXISTS remind boolean;
"""
MOST_WAIT = "5s"
LAST_MILLISECONDS = 40


def connect(url):
    """A script that deadlocks, or waits too long, raises."""
    return psycopg.connect(url, autocommit=True, options=f"-c statement_timeout={MOST_WAIT}")


class Player:
    def __init__(self, postgres_url, redis_url):
        self.sql = connect(postgres_url).execute
        self.redis = redis.Redis.from_url(redis_url, decode_responses=True)
        self.random = random.Random(1)
        self.keys = sorted(self.redis.scan_iter("kzg:*"))
        self.steps, self.expired, self.longest_start = Counter(), [], 0
        self.added = defaultdict(list)

    def play(self):
        chances = {"reinforce_node": 30, "reinforce_entry": 30, "reset_flags": 4, "move": 4}
        chances |= {"start_up": 3, "promote": 2, "expire": 2}
        while not select.select([sys.stdin], [], [], 0.01)[0]:
            (step,) = self.random.choices(list(chances), list(chances.values()))
            if step not in ("promote", "expire") or len(self.keys) > 10:
                getattr(self, step)(f"N{self.steps.total()}")
                self.steps[step] += 1
        return {
            name: getattr(self, name) for name in ("steps", "added", "expired", "longest_start")
        }

    def reinforce_node(self, theme):
        (key,) = self.sql(
            """UPDATE lzg_knoten SET haeufigkeit = haeufigkeit + 1, themen = themen || %s::text
            WHERE id = (SELECT id FROM lzg_knoten ORDER BY md5(id || %s) LIMIT 1)
            RETURNING kzg_quell_key""",
            [theme, theme],
        ).fetchone()
        self.added[key].append(theme)

    def reinforce_entry(self, theme):
        key = self.random.choice(self.keys)

        def change(pipe):
            themes = pipe.hget(key, "themen")
            pipe.multi()
            pipe.hincrby(key, "haeufigkeit")
            pipe.hset(key, "themen", f"{themes}, {theme}")

        self.redis.transaction(change, key)
        self.added[key].append(theme)

    def promote(self, _theme):
        """Careful, unlike the real one, so that whatever is lost is lost by the dashboard."""
        key = self.keys.pop()

        def copy(pipe):
            entry = pipe.hgetall(key)
            self.sql(
                """INSERT INTO lzg_knoten AS node (kzg_quell_key, user_id, inhalt, dimension,
                    gewicht_roh, gewicht_absolut, gewicht_decay, kzg_erstellt_am, haeufigkeit,
                    themen, entitaet_ids)
                VALUES (%(key)s, %(user_id)s, %(inhalt)s, '', 1, 1, 1, now(), %(haeufigkeit)s,
                    string_to_array(%(themen)s, ', '),
                    string_to_array(%(entitaet_ids)s, ',')::int[])
                ON CONFLICT (kzg_quell_key) DO UPDATE SET themen = node.themen || excluded.themen,
                    entitaet_ids = node.entitaet_ids || excluded.entitaet_ids""",
                entry | {"key": key},
            )
            pipe.multi()
            pipe.delete(key)

        self.redis.transaction(copy, key)

    def expire(self, _theme):
        self.expired.append(self.keys.pop())
        self.redis.pexpire(self.expired[-1], LAST_MILLISECONDS)

    def move(self, _theme):
        self.sql("""
            WITH copy AS (
                INSERT INTO timeline (user_id, character_id, event_time, event_type, title)
                SELECT user_id, character_id, event_time + '1 day', event_type, title
                FROM timeline WHERE aktiv AND title = 'Wandert' RETURNING id
            )
            UPDATE timeline SET aktiv = false, nachfolger_id = (TABLE copy)
            WHERE aktiv AND title = 'Wandert'
        """)

    def reset_flags(self, _theme):
        self.sql("UPDATE timeline SET conflict_check = true WHERE event_type = 'termin'")

    def start_up(self, _theme):
        for script in (CORE_SCRIPT, INDEX_SCRIPT, TIMELINE_SCRIPT):
            started = time.monotonic()
            self.sql(script)
            self.longest_start = max(self.longest_start, time.monotonic() - started)


if __name__ == "__main__":
    print(json.dumps(Player(*sys.argv[1:]).play()))
