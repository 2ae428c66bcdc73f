"""When short-term memory is compared with Redis, which costs Redis two commands an entry.

While somebody is asking, the worker compares every entry. Otherwise it looks only for keys that
came or went, and the next request makes the comparison itself. Where either takes long, the worker
rests in between, as Redis serves nobody else while it works for us.
"""

import logging
import threading
import time

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from memory.stores import hashes
from memory.stores.models import ShortTermEntry
from memory.stores.sync import sync
from novaberg_admin.database import fetch
from novaberg_admin.errors import Unavailable
from novaberg_admin.jobs.routines import routine
from novaberg_admin.web.failures import as_refusal

ATTENTION_SECONDS = 50
CURRENT_SECONDS = 3
QUICK_SECONDS, REST, LONGEST_REST = 0.2, 8, 3
"""A round that isn't quick adds a rest of so many times the excess, up to so many seconds."""
PAIR_PATHS = ("/p/", "/api/v1/pairs/")

# Two unlogged sequences hold the times, in milliseconds. Setting one is no transaction, so to
# the cached counts, and to Novaberg's backups, a database that is only read stays unchanged.
ASKED, COMPARED = "runtime_asked_at", "runtime_compared_at"
_NOW = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"

_catching_up = threading.Lock()
_trusted_until = 0.0


@routine(_("Following short-term memory"), every=2)
def follow() -> None:
    is_asked, started = _age(ASKED) < ATTENTION_SECONDS, time.monotonic()
    left_out = sync(keys_only=not is_asked)
    if is_asked:
        _note_comparison(started)
    time.sleep(_rest(started))
    if settings.REDIS_URL and (problem := hashes.notice()):
        raise Unavailable(problem)
    if left_out:
        raise Unavailable(_("Some short-term entries are malformed, and are left out."))


def before_request(path: str) -> None:
    global _trusted_until
    if not path.startswith(PAIR_PATHS) or hashes.notice():
        return
    with _catching_up:
        if time.monotonic() < _trusted_until:
            return
        try:
            _stamp(ASKED)
            if _age(COMPARED) > CURRENT_SECONDS or not ShortTermEntry.objects.exists():
                started = time.monotonic()
                sync(recover=False, patience=0.6)  # A large change may hold the projection.
                _note_comparison(started)
        except Exception as error:
            # The worker meets the same failure, and puts it on the pages.
            if not as_refusal(error):
                logging.getLogger(__name__).exception("Catching up with Redis failed")
        _trusted_until = time.monotonic() + 1


def _rest(started: float) -> float:
    excess = max(time.monotonic() - started - QUICK_SECONDS, 0)
    return min(REST * excess, LONGEST_REST)


def _note_comparison(started: float) -> None:
    """It holds until the worker's next round has ended, so that no request takes that over."""
    _stamp(COMPARED, ahead=2 * _rest(started))


def _stamp(clock: str, ahead: float = 0) -> None:
    fetch(f"SELECT setval('{clock}', {_NOW} + {round(1000 * ahead)})")


def _age(clock: str) -> float:
    return float(fetch(f"SELECT {_NOW} - last_value FROM {clock}")[0][0]) / 1000
