"""A node whose making was undone must be as if it had never been.

Promotion compares with retired nodes too, and would revive it in place of what she has really
heard. Its embedding can't be NULL, so it is reversed, and then nothing is near it.
"""

from typing import Any

from django.db.models import Func, QuerySet, TextField
from django.db.models.functions import MD5, Cast

from memory.authoring.models import Withdrawal
from memory.meaning import signatures
from memory.stores.declared import LONG_TERM
from memory.stores.models import Node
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


def _withdraw(nodes: QuerySet[Any]) -> None:
    nodes.update(embedding=_REVERSED)
    for pk, digest in nodes.values_list("pk", _DIGEST):
        Withdrawal.objects.update_or_create(node_id=pk, defaults={"digest": digest})
        signatures.sign_again(LONG_TERM.name, str(pk))
