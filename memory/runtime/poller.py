"""The background job. Of all workers of all instances, the one that holds a lock does it."""

import logging
import time

from django.db import DatabaseError, InterfaceError, connections

from memory.meaning import signatures
from memory.stores.sync import WORKERS, sync
from novaberg_admin.database import fetch

INTERVAL_SECONDS = 2.0
log = logging.getLogger(__name__)


def run() -> None:
    elected, swept = False, 0
    while True:
        started = time.monotonic()
        try:
            if elected := elected or _stand_for_election():
                sync()
                if not signatures.sign_new():
                    swept = signatures.sweep(swept)
        except Exception as error:
            if not isinstance(error, DatabaseError | InterfaceError):
                log.exception("Following short-term memory failed")
            # Closing gives up the lock, if the connection still had it.
            elected = False
            connections.close_all()
        time.sleep(max(INTERVAL_SECONDS - (time.monotonic() - started), 0.2))


def _stand_for_election() -> bool:
    _try_lock("pg_try_advisory_lock_shared", WORKERS)
    return _try_lock("pg_try_advisory_lock", "poll")


def _try_lock(function: str, name: str) -> bool:
    """Held for as long as the connection lasts."""
    [(taken,)] = fetch(f"SELECT {function}(hashtextextended(%s, 0))", [f"novaberg_admin:{name}"])
    return bool(taken)
