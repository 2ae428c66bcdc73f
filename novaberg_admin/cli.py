"""`novaberg-admin`: Django's command line, with the stores up and failures told in one line."""

import os
import signal
import sys
from contextlib import ExitStack
from typing import NoReturn

import django
import psycopg
import redis
from django.core.management import execute_from_command_line, get_commands
from django.db import OperationalError

from novaberg_admin.embedded.home import Home
from novaberg_admin.embedded.servers import running
from novaberg_admin.errors import Invalid, Refusal

STORELESS_COMMANDS = {
    "check",
    "collectstatic",
    "compilemessages",
    "diffsettings",
    "findstatic",
    "makemessages",
    "spectacular",
}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "novaberg_admin.settings"
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:
            # Leave through the `with` block below, so that the embedded servers stop too.
            signal.signal(ending, lambda number, _frame: sys.exit(128 + number))
    try:
        _run(sys.argv)
    except Refusal as refusal:
        _fail(refusal.message)
    except (OperationalError, psycopg.OperationalError) as error:
        _fail(f"PostgreSQL is unavailable: {error}")
    except (redis.ConnectionError, redis.TimeoutError) as error:
        _fail(f"Redis is unavailable: {error}")


def _run(argv: list[str]) -> None:
    attached = bool(os.environ.get("POSTGRES_URL"))
    if os.environ.get("REDIS_URL") and not attached:
        raise Invalid("REDIS_URL is set without POSTGRES_URL. Set both, or neither for the demo.")
    django.setup()
    with ExitStack() as stack:
        if not attached and _needs_stores(argv[1:]):
            stack.enter_context(running(Home.default()))
        execute_from_command_line(argv)


def _needs_stores(arguments: list[str]) -> bool:
    if not arguments or {"-h", "--help"} & set(arguments):
        return False
    return arguments[0] in get_commands().keys() - STORELESS_COMMANDS


def _fail(message: str) -> NoReturn:
    sys.exit(message.partition("\n")[0])
