import time
from typing import Any, ClassVar, Self

import psycopg
from django.conf import settings
from django.db.backends.postgresql import base
from psycopg.abc import RV, PQGen
from psycopg.errors import ConnectionTimeout

LOCK_TIMEOUT = "SET lock_timeout = 300"
# Statements, because a pooler refuses or drops settings that come with the login.
# The last four suit short statements whose pages are mostly in memory, and keep each to one core.
SESSION = f"""
    SET search_path = {settings.OUR_SCHEMA}, "$user", public; {LOCK_TIMEOUT};
    SET jit = off; SET random_page_cost = 1.1; SET work_mem = '16MB';
    SET max_parallel_workers_per_gather = 0
"""
SILENCE_SECONDS = 2.5


class WatchedConnection(psycopg.Connection[Any]):
    """Tells a slow statement from a frozen server, by asking again on a second connection."""

    _frozen_until: ClassVar[float] = 0.0
    """Spares the requests that queued behind a timeout from each waiting for their own."""
    login: dict[str, Any] | None = None

    @classmethod
    def open(cls, login: dict[str, Any]) -> Self:
        if time.monotonic() < cls._frozen_until:
            raise ConnectionTimeout("the server doesn't answer")
        try:
            connection = cls.connect(**login, autocommit=True)
        except ConnectionTimeout:
            raise cls._frozen() from None
        connection.login = login
        return connection

    def wait(self, gen: PQGen[RV], *args: Any, **kwargs: Any) -> RV:
        return super().wait(self._watched(gen), *args, **kwargs)

    def _watched(self, steps: PQGen[RV]) -> PQGen[RV]:
        heard_at = time.monotonic()
        try:
            awaited = next(steps)
            while True:
                if ready := (yield awaited):
                    heard_at = time.monotonic()
                elif time.monotonic() > heard_at + SILENCE_SECONDS:
                    if not self._server_answers():
                        self.pgconn.finish()
                        raise self._frozen()
                    heard_at = time.monotonic()
                awaited = steps.send(ready)
        except StopIteration as end:
            result: RV = end.value
            return result

    def _server_answers(self) -> bool:
        if not self.login:
            return False  # This is the second connection.
        try:
            with self.connect(**self.login, autocommit=True) as second:
                second.execute("SELECT")
        except psycopg.OperationalError as error:
            return not isinstance(error, ConnectionTimeout)  # "Too many clients" is an answer.
        return True

    @classmethod
    def _frozen(cls) -> ConnectionTimeout:
        cls._frozen_until = time.monotonic() + SILENCE_SECONDS
        return ConnectionTimeout("the server doesn't answer")


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> WatchedConnection:
        self.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        connection = WatchedConnection.open(conn_params)
        connection.execute(SESSION)
        return connection
