"""One action per write: its rules, its writes and its journal entry share one transaction."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, Generic, ParamSpec, TypeVar

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise
from psycopg.errors import UniqueViolation

from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch, patiently
from novaberg_admin.errors import Conflict
from novaberg_admin.journal import redis_commit
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.entries import counted_titles
from novaberg_admin.journal.gestures import refuse_repeat
from novaberg_admin.journal.outcome import Done, name_left_out
from novaberg_admin.journal.saving import save
from novaberg_admin.journal.tables import tables
from novaberg_admin.mirror import mirrors

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

companions: list[Callable[[Draft], None]] = []
"""Each writes what must go with a draft's edits, such as a note's summary with its text."""
followers: list[Callable[[Draft], None]] = []
"""Each sees every finished draft within its transaction, to note what must be derived anew."""
consequences: set[str] = set()
"""The labels of the worker's actions that only carry an earlier change on. None bars an undo."""


@dataclass(frozen=True)
class Action(Generic[Arguments, Result]):
    label: str
    within: Callable[Concatenate[Draft, Arguments], Result]
    """The plain function, for use as a part of another action."""

    def __call__(
        self, access: Access, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Done[Result]:
        return self._run(access, lambda draft: self.within(draft, *args, **kwargs), keep=True)

    def preview(
        self, access: Access, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Done[Result]:
        """Run it and roll it back, so a preview can't differ from the real thing."""
        return self._run(access, lambda draft: self.within(draft, *args, **kwargs), keep=False)

    def _run(self, access: Access, work: Callable[[Draft], Result], keep: bool) -> Done[Result]:
        access.require_write()

        def attempt() -> Done[Result]:
            draft = Draft(access, self.label)
            with redis_commit.guarded(draft), transaction.atomic(durable=True):
                redis_commit.take_turn(access.user_id)
                refuse_repeat(access)
                _lock_tables()
                value = work(draft)
                for accompany in companions:
                    accompany(draft)
                for table in tables.values():
                    table.check(draft)
                left_out = name_left_out(draft)
                for follow in followers:
                    follow(draft)
                change = save(draft) if keep and draft.items else None
                if change:
                    redis_commit.publish(draft)
                transaction.set_rollback(not change)
            return Done(change, value, draft.rows(), left_out)

        try:
            return patiently(attempt)
        except IntegrityError as error:
            if not isinstance(error.__cause__, UniqueViolation):
                raise
            raise Conflict(_("Another row holds this place now, and only one may.")) from None


def action(
    label: str, counted: StrOrPromise | None = None
) -> Callable[[Callable[Concatenate[Draft, Arguments], Result]], Action[Arguments, Result]]:
    """Turn `function(draft, ...)` into `function(access, ...)`. It may run more than once.

    `counted` is its title with the number of memories, as an `ngettext_lazy` of `n`.
    """
    if counted is not None:
        counted_titles[label] = counted
    return lambda function: Action(label, function)


def _lock_tables() -> None:
    """Wait for Novaberg's tables now, and not midway, when its start may be waiting for us.

    PostgreSQL would end that deadlock at Novaberg's cost. Neither mode holds up its daily work.
    Once we hold a lock we wait for no other, and start again instead, so no deadlock can form.
    """
    written = {table.model for table in tables.values()}
    statements = []
    for model in mirrors():
        if model.installed():
            mode = "ROW EXCLUSIVE" if model in written else "ACCESS SHARE"
            statements.append(f"LOCK {model._meta.db_table} IN {mode} MODE")
    statements.insert(1, "SET LOCAL lock_timeout = '1ms'")
    fetch(";".join(statements))
