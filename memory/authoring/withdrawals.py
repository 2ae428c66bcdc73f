"""A node whose making was undone must be as if it had never been.

Promotion compares with retired nodes too, and would revive it in place of what she has really
heard. Its embedding can't be NULL, so it is reversed, and then nothing is near it.
"""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Func, OuterRef, QuerySet, Subquery, TextField
from django.db.models.functions import MD5, Cast
from django.utils.translation import gettext_lazy

from memory.authoring.models import Withdrawal
from memory.meaning import signatures
from memory.stores.declared import LONG_TERM
from memory.stores.models import Node
from novaberg_admin.database import patiently
from novaberg_admin.jobs.routines import routine
from novaberg_admin.journal.draft import Draft

_DIGEST = MD5(Cast("embedding", TextField()))
# pgvector has no minus sign for a single vector.
_REVERSED = Func("embedding", template="%(expressions)s - %(expressions)s - %(expressions)s")


def follow(draft: Draft) -> None:
    if not (edits := draft.edits_of(LONG_TERM)):
        return
    nodes = Node.objects.of_user(draft.access.user_id)
    made = [
        item["row"] for item in draft.items if item["table"] == LONG_TERM.name and item["created"]
    ]
    if made and draft.reverts:
        _withdraw(nodes.filter(pk__in=made, active=False, embedding__isnull=False))
    if restored := [pk for pk, (_before, after) in edits.items() if after.get("active")]:
        for withdrawal in Withdrawal.objects.filter(node_id__in=restored):
            as_left = nodes.alias(digest=_DIGEST).filter(digest=withdrawal.digest)
            as_left.filter(pk=withdrawal.node_id).update(embedding=_REVERSED)
            signatures.sign_again(LONG_TERM.name, str(withdrawal.node_id))
            withdrawal.delete()


@routine(gettext_lazy("Keeping undone memories from being revived"), every=5)
def keep_reversed() -> None:
    """An embedding that was still to be renewed at the undo has turned the node round again."""
    if not settings.READ_ONLY and Node.installed():
        patiently(_withdraw_again)


@transaction.atomic
def _withdraw_again() -> None:
    as_left = Withdrawal.objects.filter(node_id=OuterRef("pk")).values("digest")
    undone = Node.objects.filter(pk__in=Withdrawal.objects.values("node_id"), active=False)
    renewed = undone.alias(digest=_DIGEST).exclude(digest=Subquery(as_left))
    if ids := list(renewed.select_for_update(skip_locked=True).values_list("pk", flat=True)):
        _withdraw(undone.filter(pk__in=ids, embedding__isnull=False))


def _withdraw(nodes: QuerySet[Any]) -> None:
    nodes.update(embedding=_REVERSED)
    for pk, digest in nodes.values_list("pk", _DIGEST):
        Withdrawal.objects.update_or_create(node_id=pk, defaults={"digest": digest})
        signatures.sign_again(LONG_TERM.name, str(pk))
