"""Routines: work that keeps derived data current, for as long as a worker runs.

    @routine(_("Signing new memories"), every=10)
    def sign() -> bool:
        return sign_a_batch() > 0

Each has a thread and a connection of its own, in one instance only. It is called again at once
while it returns True, and otherwise after `every` seconds or a `sign.wake()`. It should work in
short batches, since it may be killed at any moment, and write nothing while there is nothing to do.

Every page tells of a routine whose last round failed. All accounts can read the sentence of a
`Refusal` that it raises, so that must name no memory.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from novaberg_admin.database import fetch
from novaberg_admin.jobs.models import Failure
from novaberg_admin.web.failures import as_refusal

CHANNEL = "novaberg_admin_wake"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Routine:
    name: str
    label: StrOrPromise
    every: float
    function: Callable[[], bool | None]
    do_not_call_in_templates = True

    def __call__(self) -> bool:
        """One round, here and now. Whether there is more to do."""
        return bool(self.function())

    def wake(self) -> None:
        """Have the next round start at once, or when the present transaction commits."""
        fetch("SELECT pg_notify(%s, %s)", [CHANNEL, self.name])

    def run_and_record(self) -> bool:
        """A failure that repeats is logged and written once."""
        recorded = Failure.objects.filter(routine=self.name)
        try:
            has_more = self()
        except Exception as error:
            refusal = as_refusal(error)
            reason = refusal.message if refusal else type(error).__name__
            if not recorded.filter(reason=reason).exists():
                log.exception("The routine %s failed", self.name)
                Failure.objects.update_or_create(routine=self.name, defaults={"reason": reason})
            return False
        recorded.delete()
        return has_more


routines: dict[str, Routine] = {}


def routine(label: StrOrPromise, every: float) -> Callable[[Callable[[], bool | None]], Routine]:
    def register(function: Callable[[], bool | None]) -> Routine:
        name = f"{function.__module__}.{function.__name__}"
        routines[name] = Routine(name, label, every, function)
        return routines[name]

    return register


def failures() -> dict[Routine, Failure]:
    failed = Failure.objects.filter(routine__in=list(routines)).order_by("since")
    return {routines[failure.routine]: failure for failure in failed}


def notice() -> str:
    # As SQL, because every page runs it.
    failed = fetch(f"SELECT routine FROM {Failure._meta.db_table} ORDER BY since")
    if not (labels := [str(routines[name].label) for (name,) in failed if name in routines]):
        return ""
    message = _("Some of what you see may be out of date, as background work is failing: %(what)s.")
    return message % {"what": ", ".join(labels)}
