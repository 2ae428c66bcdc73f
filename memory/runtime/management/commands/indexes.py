import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import ProgrammingError, connection
from psycopg.errors import InsufficientPrivilege

from memory.stores import indexes
from novaberg_admin.database import fetch
from novaberg_admin.errors import Forbidden
from novaberg_admin.preparation import prepare

PROGRESS_SECONDS = 3
_PROGRESS = """SELECT phase, coalesce(100 * blocks_done / nullif(blocks_total, 0), 0)
    FROM pg_stat_progress_create_index WHERE pid = %s"""


class Command(BaseCommand):
    help = "Build or remove the optional indexes for large stores, while Novaberg goes on working."

    def add_arguments(self, parser: CommandParser) -> None:
        either = parser.add_mutually_exclusive_group(required=True)
        either.add_argument("--create", action="store_true", help="Build those that are missing.")
        either.add_argument("--drop", action="store_true", help="Remove all of them.")

    def handle(self, *args: Any, create: bool, **options: Any) -> None:
        if settings.READ_ONLY:
            raise Forbidden("This installation is read-only, so it changes no indexes.")
        prepare()
        try:
            if create:
                self._create()
            else:
                self._drop()
        except ProgrammingError as error:
            if isinstance(error.__cause__, InsufficientPrivilege):
                raise Forbidden(f"Run this as the owner of Novaberg's tables: {error}") from error
            raise

    def _create(self) -> None:
        self._remove(indexes.superfluous())
        missing = indexes.missing()
        for number, (model, index) in enumerate(missing, 1):
            self.stdout.write(f"[{number}/{len(missing)}] {index.name} on {model._meta.db_table}")
            with self._progress():
                indexes.create(model, index)
        self.stdout.write(indexes.advice())

    def _drop(self) -> None:
        self._remove(indexes.present())
        self.stdout.write("No optional index is left.")

    def _remove(self, names: Iterable[str]) -> None:
        for name in names:
            self.stdout.write(f"Removing {name}")
            indexes.drop(name)

    @contextmanager
    def _progress(self) -> Iterator[None]:
        [builder], started = fetch("SELECT pg_backend_pid()"), time.monotonic()
        done = threading.Event()

        def report() -> None:
            while not done.wait(PROGRESS_SECONDS):
                for phase, percent in fetch(_PROGRESS, builder):
                    self.stdout.write(f"  {time.monotonic() - started:4.0f} s  {phase}, {percent}%")
            connection.close()

        reporter = threading.Thread(target=report, daemon=True)
        reporter.start()
        try:
            yield
        finally:
            done.set()
            reporter.join()
