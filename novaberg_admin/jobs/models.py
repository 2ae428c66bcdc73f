import time
from datetime import timedelta
from typing import Any, Self

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Missing, Refusal, Unavailable
from novaberg_admin.scope import PairRow, ScopedQuerySet


class State(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Finished")
    FAILED = "failed", _("Failed")


class Run(PairRow):
    """One start of a job. Only the account that started it sees it, and only in that pair."""

    CONTENT_KEPT = timedelta(minutes=30)
    """After its end. Arguments, results and refusals may quote memories."""
    KEPT = timedelta(days=7)

    job = models.TextField()
    actor = models.TextField()
    roles = models.JSONField()
    language = models.TextField()
    state = models.TextField(choices=State, default=State.WAITING)
    attempts = models.IntegerField(default=0)
    done = models.IntegerField(default=0)
    total = models.IntegerField(default=0)
    started_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    arguments = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    upload = models.BinaryField(null=True)
    upload_name = models.TextField(default="")
    result = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    refusal = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    is_emptied = models.BooleanField(default=False)

    heavy_fields = ("arguments", "upload", "result")

    class Meta:
        default_permissions = ()

    @classmethod
    def seen_by(cls, access: Access) -> ScopedQuerySet[Self]:
        """A run may hold more than its account sees once its grants have changed."""
        return cls.objects.of(access).filter(actor=access.actor, roles=dict(access.roles))

    @classmethod
    def find(cls, access: Access, id: int) -> Self:
        if not (run := cls.seen_by(access).filter(pk=id).first()):
            raise _gone()
        return run

    @property
    def access(self) -> Access:
        return Access(self.user_id, self.character_id, self.actor, self.roles)

    @property
    def has_ended(self) -> bool:
        return self.state in (State.DONE, State.FAILED)

    @property
    def failure(self) -> str:
        """Why it failed, as a sentence, or nothing."""
        return self._refusal().message if self.state == State.FAILED else ""

    def outcome(self) -> Any:
        """The result of a run that has ended. A failed one raises its refusal."""
        if self.state == State.FAILED:
            raise self._refusal()
        if self.is_emptied:
            raise _gone()
        return self.result

    def ends_within(self, seconds: float) -> bool:
        """Lets a page show a quick job's result at once. Never call it inside a transaction."""
        deadline = time.monotonic() + seconds
        unfinished = Run.objects.filter(pk=self.pk, ended_at=None)
        while unfinished.exists() and time.monotonic() < deadline:
            time.sleep(0.03)
        self.refresh_from_db(fields=["state", "done", "total", "ended_at", "result", "refusal"])
        return self.has_ended

    def wait(self, seconds: float = 120) -> Any:
        """The outcome, for an API call that answers with it."""
        if not self.ends_within(seconds):
            raise Unavailable(gettext("This takes long. It goes on under Background work."))
        return self.outcome()

    def _refusal(self) -> Refusal:
        if not (stored := self.refusal):
            return Unavailable(gettext("This failed. The server's log says where."))
        refusal = Refusal(stored["message"], field=stored["field"], **stored["extra"])
        refusal.status = stored["status"]
        return refusal


class Failure(models.Model):
    """A routine whose last round failed."""

    routine = models.TextField(primary_key=True)
    since = models.DateTimeField(auto_now_add=True)
    reason = models.TextField()
    """A refusal's sentence, or the name of an exception."""

    class Meta:
        default_permissions = ()

    @property
    def sentence(self) -> str:
        if not self.reason.isidentifier():
            return gettext(self.reason)
        message = gettext("This failed with %(error)s. The server's log says where.")
        return message % {"error": self.reason}


def _gone() -> Missing:
    return Missing(gettext("This result is no longer kept. Start again."))
