"""Short-term memory's hashes in Redis: scanning, reading, and writing by compare-and-set."""

import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import redis
from django.conf import settings
from django.utils.translation import gettext as _

from memory.stores import codec
from novaberg_admin.database import Overtaken
from novaberg_admin.errors import Unavailable
from novaberg_admin.journal.values import Values

READ_BATCH = 500
PING_SECONDS = 2
RETIRED = "novaberg_admin:retired:"


class Found(NamedTuple):
    row: Values
    """As the projection holds it."""
    magnets: str
    """A digest for compare-and-set, which Novaberg's reinforcing leaves as it is."""


@contextmanager
def connected() -> Iterator["redis.Redis"]:
    """The client. A failure inside becomes a refusal."""
    if not settings.REDIS_URL:
        raise Unavailable(_why_missing())
    try:
        yield _client(settings.REDIS_URL)
    except (redis.OutOfMemoryError, redis.ReadOnlyError) as error:
        raise Unavailable(_("Redis takes no writes at the moment.")) from error
    except (redis.ConnectionError, redis.TimeoutError) as error:
        raise Unavailable(_why_missing()) from error


def notice() -> str:
    """Why short-term memory is missing, or nothing."""
    return "" if _answers(settings.REDIS_URL, time.monotonic() // PING_SECONDS) else _why_missing()


def digests() -> dict[str, str]:
    """A digest of every entry, to tell which have changed."""
    found: dict[str, str] = {}
    cursor = b"0"
    while True:
        cursor, page = _call("scan", cursor)
        texts = [part.decode(errors="replace") for part in page]
        found.update(zip(texts[::2], texts[1::2], strict=True))
        if cursor == b"0":
            return found


def read(keys: Collection[str]) -> dict[str, Found]:
    found, wanted = {}, list(keys)
    for start in range(0, len(wanted), READ_BATCH):
        batch = orjson.dumps(wanted[start : start + READ_BATCH])
        for key, active, digest, magnets, expiry, values in _call("read", batch):
            row = codec.decode(key.decode(), values, expiry)
            row |= {"active": bool(active), "digest": digest.decode()}
            found[row["key"]] = Found(row, magnets.decode())
    return found


def write(edits: Mapping[str, Values], expected: Mapping[str, str | None]) -> None:
    """Set fields of the projection's shape in all of the entries, or in none. TTLs stay."""
    script = [
        {
            "key": key,
            "expected": expected[key],
            "fields": codec.encode(values),
            "active": values.get("active"),
        }
        for key, values in edits.items()
    ]
    if not _call("write", orjson.dumps(script)):
        raise Overtaken


def embedding(key: str) -> bytes | None:
    with connected() as client:
        stored: Any = client.hget(key, "embedding") or client.hget(RETIRED + key, "embedding")
    return bytes(stored) if stored else None


def _call(function: str, argument: bytes) -> Any:
    arguments = [
        function.encode(),
        orjson.dumps(codec.FIELDS),
        orjson.dumps(codec.MAGNETS),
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


@lru_cache(maxsize=1)
def _answers(url: str, period: float) -> bool:
    try:
        with connected() as client:
            return bool(client.ping())
    except Unavailable:
        return False


def _why_missing() -> str:
    if settings.REDIS_URL:
        return _("Short-term memory is missing: Redis can't be reached.")
    return _("Short-term memory is missing, because REDIS_URL isn't set.")
