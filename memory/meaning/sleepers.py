"""A node's edges come back with it, also when it is Novaberg who revives it."""

from collections.abc import Collection

from django.db import transaction

from memory.meaning.models import Renewal, Sleeper
from memory.meaning.sources import NODES
from memory.stores.models import Node
from novaberg_admin.access.grants import Access
from novaberg_admin.database import insert_rows


def remember(access: Access, renewed: Collection[int]) -> None:
    """Before a pair's edges are renewed, which costs faded neighbours theirs too."""
    known = Sleeper.objects.of(access)
    known.filter(node_id__in=renewed).delete()
    inactive = Node.objects.of(access).filter(active=False).values_list("pk", flat=True)
    pair = {"user_id": access.user_id, "character_id": access.character_id}
    new = set(inactive) - set(known.values_list("pk", flat=True))
    insert_rows(Sleeper, [{"node_id": pk, **pair} for pk in new], replace=True)


def note_revived() -> None:
    awake = Sleeper.objects.filter(node_id__in=Node.objects.filter(active=True).values("pk"))
    if revived := {row.pop("pk"): row for row in awake.values("pk", "user_id", "character_id")}:
        due = {"kind": Renewal.Kind.EDGES, "table": NODES.table}
        with transaction.atomic():
            insert_rows(Renewal, [{"row": str(pk), **due, **row} for pk, row in revived.items()])
            Sleeper.objects.filter(pk__in=revived).delete()
