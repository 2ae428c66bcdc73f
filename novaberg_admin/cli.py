"""`novaberg-admin`: Django's command line, with the stores up and failures told in one line."""

import ctypes
import gc
import os
import platform
import signal
import sys
import threading
from contextlib import ExitStack
from typing import NoReturn

import django
import psycopg
import redis
from django.core.management import execute_from_command_line, get_commands
from django.db import DatabaseError

from novaberg_admin.embedded.home import Home
from novaberg_admin.embedded.servers import running
from novaberg_admin.errors import Invalid, Refusal
from novaberg_admin.logs import log_failed_thread

M_ARENA_MAX = -8
STORELESS_COMMANDS = {
    "check",
    "collectstatic",
    "compilemessages",
    "diffsettings",
    "findstatic",
    "makemessages",
    "spectacular",
}


class Stopped(SystemExit):
    """By a signal. It leaves through every `with` block, so the embedded servers stop too."""


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "novaberg_admin.settings"
    # numpy's own threads would spin on every core, in each of our processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if platform.libc_ver()[0] == "glibc":
        # With an arena each, threads keep what they have freed, which adds up to 100 MB.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    threading.excepthook = log_failed_thread
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, _stop)
    try:
        _run(sys.argv)
    except Stopped as stop:
        sys.stdout.flush()
        os._exit(stop.args[0])  # Python would wait for the threads of running jobs.
    except Refusal as refusal:
        _fail(refusal.message)
    except (DatabaseError, psycopg.OperationalError) as error:
        if isinstance(error.__cause__, psycopg.errors.InsufficientPrivilege):
            _fail(f"PostgreSQL refuses this role: {error}")
        if not isinstance(error.__cause__ or error, psycopg.OperationalError):
            raise
        _fail(f"PostgreSQL is unavailable: {error}")
    except (redis.ConnectionError, redis.TimeoutError) as error:
        _fail(f"Redis is unavailable: {error}")


def _stop(number: int, frame: object) -> NoReturn:
    raise Stopped(128 + number)


def _run(argv: list[str]) -> None:
    attached = bool(os.environ.get("POSTGRES_URL"))
    if os.environ.get("REDIS_URL") and not attached:
        raise Invalid("REDIS_URL is set without POSTGRES_URL. Set both, or neither for the demo.")
    # What is imported stays. Not looking for garbage in it speeds both the start and the end.
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()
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
