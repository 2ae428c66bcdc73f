"""The web server: granian, with workers that never outlive it."""

import gc
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from ipaddress import ip_address
from typing import Any, NamedTuple, Self

from django.conf import settings
from django.db import DatabaseError, connection
from django.urls import get_resolver
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server.mp import WorkerProcess

from novaberg_admin.errors import Unavailable
from novaberg_admin.serving import before_requests, warm_ups

GRACE_SECONDS = 0.2
SWITCH_SECONDS = 0.00025


class Endpoint(NamedTuple):
    host: str
    port: int

    @classmethod
    @contextmanager
    def reserved(cls, host: str, port: int) -> Iterator[Self]:
        """granian would silently share the port with another granian.

        Holding the UDP port of the same number also keeps off one that is still starting.
        """
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.socket(family, socket.SOCK_DGRAM) as reservation:
            yield cls._free(family, host, port, reservation)

    @classmethod
    def _free(cls, family: int, host: str, port: int, reservation: socket.socket) -> Self:
        try:
            with socket.socket(family) as trial:
                trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
                trial.bind((host, port))
                reservation.bind(trial.getsockname())
                return cls(*trial.getsockname()[:2])
        except (OSError, OverflowError) as error:
            cause = getattr(error, "strerror", "there is no such port")
            message = f"Can't listen on {host}, port {port}: {cause}. Choose another with --port."
            raise Unavailable(message) from error

    @property
    def url(self) -> str:
        host = self._reachable_host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def answers(self) -> bool:
        with suppress(OSError), socket.create_connection((self._reachable_host, self.port), 1):
            return True
        return False

    @property
    def _reachable_host(self) -> str:
        if ip_address(self.host).is_unspecified:
            return "::1" if ":" in self.host else "127.0.0.1"
        return self.host


def serve(endpoint: Endpoint, workers: int, when_ready: Callable[[], None]) -> None:
    """Return when a signal has ended it. `when_ready` has a thread to itself."""
    if sys.platform == "linux":
        # Forked workers needn't import everything again, which halves the time to start.
        WorkerProcess._spawn_method = "fork"
        _application()
    server = Granian(
        settings.WSGI_APPLICATION,
        endpoint.host,
        endpoint.port,
        interface=Interfaces.WSGI,
        workers=workers,
        respawn_failed_workers=True,
        workers_kill_timeout=GRACE_SECONDS,  # type: ignore[arg-type]
        log_level=LogLevels.error,
    )
    survives_hangup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    def announce() -> None:
        while not endpoint.answers():
            time.sleep(0.02)
        when_ready()

    @server.on_startup
    def watch() -> None:
        # granian reloads on a hangup, so it would run on unseen after its terminal has closed.
        hang_up = signal.SIG_IGN if survives_hangup else server.signal_handler_interrupt
        signal.signal(signal.SIGHUP, hang_up)
        threading.Thread(target=announce, daemon=True).start()

    server.serve(target_loader=_load_in_worker)


def _load_in_worker(target: str) -> Any:
    # Ctrl-C reaches the whole group. While we load, leave it to the parent, which then ends us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # After each of its queries, a request waits this long for a thread that counts or loads.
    sys.setswitchinterval(SWITCH_SECONDS)
    application = _application()
    threading.Thread(target=_warm_up, daemon=True).start()
    return application


def _warm_up() -> None:
    """It shares the interpreter with requests, so it waits for a quiet second."""
    asked = threading.Event()
    before_requests.append(lambda path: asked.set())
    while asked.wait(1):
        asked.clear()
    for warm_up in warm_ups:
        with closing(connection), suppress(DatabaseError):
            warm_up()


def _application() -> Any:
    from novaberg_admin.wsgi import application

    get_resolver().check()  # Imports every view now, and not during the first request.
    gc.freeze()  # Or each full collection would hold up a request for a tenth of a second.
    return application


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
