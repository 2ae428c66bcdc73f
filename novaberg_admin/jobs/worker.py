"""The worker process: a thread for each routine, one for the queue, and one that listens."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

import psycopg
from django.db import connection, connections
from procrastinate import PsycopgConnector
from procrastinate.contrib.django import app
from procrastinate.contrib.django.utils import connector_params

from novaberg_admin.database import fetch, holding, is_held, try_to_hold
from novaberg_admin.jobs.routines import CHANNEL, Routine, routines
from novaberg_admin.postgres.base import SESSION

PRESENCE = "workers"
"""A lock that each running worker shares."""
JOBS_AT_ONCE = 3
RETRY_SECONDS = 2
IDLE_CONNECTION_SECONDS = 4
HOUR = 3600
log = logging.getLogger(__name__)
_leading = threading.Event()
"""Whether this is the one worker, of all instances, that runs the routines."""


def work() -> NoReturn:
    alarms = {name: threading.Event() for name in routines}
    for name, routine in routines.items():
        _in_background(name, _take_turn, routine, alarms[name])
    _in_background("The queue", _run_queue)
    _for_ever("The worker's connection", _listen, alarms)


def is_running() -> bool:
    return is_held(PRESENCE)


def _take_turn(routine: Routine, alarm: threading.Event) -> None:
    if not _leading.is_set():
        connections.close_all()
        _leading.wait()
    alarm.clear()
    with holding(f"routine:{routine.name}"):  # An earlier leader may still be in its last round.
        has_more = routine.run_and_record()
    if not has_more:
        if routine.every > IDLE_CONNECTION_SECONDS:
            connections.close_all()
        alarm.wait(routine.every)


def _listen(alarms: dict[str, threading.Event]) -> None:
    try:
        try_to_hold(PRESENCE, shared=True)
        fetch(f"LISTEN {CHANNEL}")
        if try_to_hold("routines"):
            _leading.set()
        for call in connection.connection.notifies(timeout=RETRY_SECONDS):
            if call.payload in alarms:
                alarms[call.payload].set()
    except BaseException:
        _leading.clear()
        raise


def _run_queue() -> None:
    async def configure(opened: psycopg.AsyncConnection[Any]) -> None:
        await opened.execute(SESSION)
        await opened.commit()

    connector = PsycopgConnector(
        kwargs=connector_params(),
        configure=configure,
        min_size=1,
        max_size=1,
        timeout=2 * RETRY_SECONDS,
    )
    app.with_connector(connector).run_worker(
        concurrency=JOBS_AT_ONCE,
        delete_jobs="always",
        fetch_job_polling_interval=RETRY_SECONDS,
        install_signal_handlers=False,
        # `upkeep.resume_interrupted` does without heartbeats.
        update_heartbeat_interval=HOUR,
        stalled_worker_timeout=24 * HOUR,
    )


def _in_background(name: str, step: Callable[..., None], *args: Any) -> None:
    threading.Thread(target=_for_ever, args=[name, step, *args], daemon=True).start()


def _for_ever(name: str, step: Callable[..., None], *args: Any) -> NoReturn:
    """Outlast an outage, and log it once."""
    is_failing = False
    while True:
        try:
            step(*args)
            is_failing = False
        except Exception:
            if not is_failing:
                log.exception("%s stopped, and will try again", name)
            is_failing = True
            connections.close_all()
            time.sleep(RETRY_SECONDS)


class ChildWorker:
    """The worker of `serve`. It is started again when it ends, and never outlives `serve`."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._is_wanted = True
        self._changing = threading.Lock()

    def keep_running(self) -> None:
        command = [sys.executable, sys.argv[0], "worker", "--child"]
        while True:
            with self._changing:
                if not self._is_wanted:
                    return
                process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
                self._process = process
            if (status := process.wait()) and self._is_wanted:
                log.error("The worker ended with status %s, and is started again", status)
            time.sleep(1)

    def stop(self) -> None:
        """At once: a job that it was running starts again with the next worker."""
        with self._changing:
            self._is_wanted = False
            if self._process:
                self._process.kill()
                self._process.wait()

    @staticmethod
    def end_with_parent() -> None:
        """For the child, whose input closes however the parent ends."""

        def watch() -> None:
            with suppress(OSError):
                os.read(sys.stdin.fileno(), 1)
            os._exit(0)

        threading.Thread(target=watch, daemon=True).start()
