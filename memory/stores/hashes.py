"""Short-term memory's hashes in Redis: scanning, reading, and writing by compare-and-set."""

import json
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import redis
from django.conf import settings
from django.utils.translation import gettext as _
from redis.exceptions import NoPermissionError

from memory.stores import codec
from novaberg_admin.database import Overtaken
from novaberg_admin.errors import Unavailable
from novaberg_admin.journal.values import Values

READ_BATCH = 500
PING_SECONDS = 2
LONGEST_KEY = 1000
RETIRED = "novaberg_admin:retired:"


class Found(NamedTuple):
    row: Values
    """As the projection holds it."""
    digest: str
    """Of what a curator can write, for compare-and-set. Novaberg's reinforcing doesn't alter it."""
    stored: codec.Stored


class Write(NamedTuple):
    found: Found
    values: Values
    """Fields of the projection."""
    raw: Values
    """Those of them that get their exact bytes back."""


class _Ping(threading.Thread):
    """In a thread, so that no page waits long for a Redis that is frozen."""

    def __init__(self, patience: float) -> None:
        super().__init__(daemon=True)
        self.url = settings.REDIS_URL
        self.sent_at = time.monotonic()
        self.patience = patience
        self.error: redis.RedisError | None = redis.TimeoutError()

    def run(self) -> None:
        try:
            _client(self.url).ping()
            self.error = None
        except redis.RedisError as error:
            self.error = error

    def still_counts(self) -> bool:
        is_recent = not self.error and time.monotonic() < self.sent_at + PING_SECONDS
        return self.url == settings.REDIS_URL and (is_recent or self.is_alive())

    @classmethod
    def failure(cls) -> redis.RedisError | None:
        global _last_ping
        ping = _last_ping
        if not ping or not ping.still_counts():
            was_frozen = ping and isinstance(ping.error, redis.TimeoutError)
            ping = cls(patience=0.1 if was_frozen else 1)
            ping.start()
            _last_ping = ping
        ping.join(max(ping.sent_at + ping.patience - time.monotonic(), 0))
        return ping.error


_last_ping: _Ping | None = None


@contextmanager
def connected() -> Iterator["redis.Redis"]:
    """The client. A failure inside becomes a refusal."""
    if problem := notice():
        raise Unavailable(problem)
    try:
        yield _client(settings.REDIS_URL)
    except (redis.OutOfMemoryError, redis.ReadOnlyError) as error:
        raise Unavailable(_("Redis takes no writes at the moment.")) from error
    except redis.RedisError as error:
        raise Unavailable(_why_missing(error)) from error


def notice() -> str:
    """Why short-term memory is missing, or nothing."""
    if not settings.REDIS_URL:
        return _("Short-term memory is missing, because REDIS_URL isn't set.")
    return _why_missing(error) if (error := _Ping.failure()) else ""


def digests() -> dict[str, str]:
    """A digest of every entry, to tell which have changed."""
    found: dict[str, str] = {}
    cursor = b"0"
    while True:
        cursor, page = _call("scan", cursor)
        for name, digest in zip(page[::2], page[1::2], strict=True):
            if key := _key(name):
                found[key] = digest.decode()
        if cursor == b"0":
            return found


def keys() -> tuple[set[str], int]:
    """Every entry's key, for a few commands in all, and the number of hashes with a broken one."""
    with connected() as client:
        names = {
            name.removeprefix(RETIRED.encode())
            for name in client.scan_iter("*kzg:*", count=1000, _type="hash")
        }
    found = [_key(name) for name in names if name.startswith(b"kzg:")]
    return set(filter(None, found)), found.count(None)


def _key(name: bytes) -> str | None:
    """None for a name that PostgreSQL couldn't hold, or that isn't of Novaberg's making."""
    key = name.decode(errors="replace")
    is_storable = key.encode() == name and "\0" not in key and len(name) <= LONGEST_KEY
    return key if is_storable and codec.is_key(key) else None


def read(keys: Collection[str]) -> dict[str, Found]:
    found, wanted = {}, list(keys)
    for start in range(0, len(wanted), READ_BATCH):
        batch = orjson.dumps(wanted[start : start + READ_BATCH])
        for key, active, digest, curated, expiry, values in _call("read", batch):
            stored = dict(zip(codec.FIELDS, values, strict=True))
            row = codec.decode(key.decode(), stored, expiry)
            row |= {"active": bool(active), "digest": digest.decode()}
            found[row["key"]] = Found(row, curated.decode(), stored)
    return found


def write(writes: Collection[Write]) -> None:
    """Write all of the entries, or none if one has changed since it was read. TTLs stay."""
    script = [
        {
            "key": found.row["key"],
            "expected": found.digest,
            "fields": codec.encode(values, found.stored) | codec.encode_raw(raw),
            "active": values.get("active"),
        }
        for found, values, raw in writes
    ]
    # Lua's JSON takes any bytes in a string, so those that aren't UTF-8 pass unchanged.
    text = json.dumps(script, ensure_ascii=False, default=_escaped)
    if not _call("write", text.encode(errors="surrogateescape")):
        raise Overtaken


def _escaped(value: bytes) -> str:
    return value.decode(errors="surrogateescape")


def embeddings(keys: Collection[str]) -> list[bytes]:
    """Empty for an entry that has none."""
    with connected() as client:
        asked = client.pipeline(transaction=False)
        for key in keys:
            asked.hget(key, "embedding")
            asked.hget(RETIRED + key, "embedding")
        answers = asked.execute(raise_on_error=False)
    found = [each if isinstance(each, bytes) else b"" for each in answers]
    return [live or retired for live, retired in zip(found[::2], found[1::2], strict=True)]


def _call(function: str, argument: bytes) -> Any:
    arguments = [
        function.encode(),
        orjson.dumps(codec.FIELDS),
        orjson.dumps(codec.CURATED),
        argument,
    ]
    with connected() as client:
        return client.register_script(_script())(args=arguments)


@cache
def _script() -> bytes:
    return Path(__file__).with_suffix(".lua").read_bytes()


@cache
def _client(url: str) -> "redis.Redis":
    return redis.Redis.from_url(url, protocol=2, socket_connect_timeout=1, socket_timeout=5)


def _why_missing(error: redis.RedisError) -> str:
    if "MISCONF" in str(error):
        return _("Short-term memory is missing: Redis can't save its data. Is its disk full?")
    if isinstance(error, NoPermissionError | redis.AuthenticationError):
        return _("Short-term memory is missing: Redis denies access. Check its password and ACL.")
    return _("Short-term memory is missing: Redis can't be reached.")
