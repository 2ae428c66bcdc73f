"""Reading the settings that are easy to mistype. A refusal never quotes a URL's password."""

import os
from typing import Any
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict
from redis.connection import parse_url

from novaberg_admin.errors import Invalid


def postgres_connection(url: str) -> dict[str, Any]:
    try:
        return conninfo_to_dict(url)
    except ProgrammingError:
        raise Invalid("POSTGRES_URL must look like postgresql://USER:PASSWORD@HOST/DB.") from None


def redis_url(url: str) -> str:
    try:
        if url:
            parse_url(url)  # type: ignore[no-untyped-call]
    except ValueError:
        raise Invalid("REDIS_URL must look like redis://HOST:6379.") from None
    return url


def public_address(url: str) -> SplitResult:
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise Invalid("NOVABERG_ADMIN_URL must look like https://HOST, with no path.")
    return parts


def switch(name: str) -> bool:
    """A value that is neither on nor off must not pass for off."""
    value = os.getenv(name, "").strip().lower()
    if value in ("1", "true", "yes", "on"):
        return True
    if value not in ("", "0", "false", "no", "off"):
        raise Invalid(f"{name} must be true or false, not “{value}”.")
    return False


def time_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Invalid(f"TIMEZONE must name a zone such as Europe/Berlin, not “{name}”.") from None
