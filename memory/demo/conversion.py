"""A demo's vectors must stem from the model that embeds its questions."""

from collections import defaultdict
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import Value

from memory.meaning import embedder, imitation, renewals
from memory.meaning.models import Renewal
from memory.meaning.sources import SOURCES
from memory.stores.sync import sync
from novaberg_admin.journal.models import SHARED


def note_imitated() -> None:
    _marker().write_text(imitation.NAME)


def convert() -> None:
    """Have the worker embed every row anew, unless that was done with the present model."""
    if _marker().exists() and _marker().read_text() == embedder.name():
        return
    sync()
    by_user = defaultdict(list)
    with transaction.atomic():
        for source in SOURCES.values():
            user, character = source.model.scope_path("user_id"), source.model.character_path()
            rows = source.model.objects.values_list("pk", user, character or Value(SHARED))
            for pk, user_id, character_id in rows:
                due = renewals.Due(character_id, Renewal.Kind.EMBEDDING, source.table, str(pk))
                by_user[user_id].append(due)
        for user_id, of_user in by_user.items():
            renewals.note(user_id, of_user)
    _marker().write_text(embedder.name())


def _marker() -> Path:
    path: Path = settings.HOME.path / "demo-embedded-by"
    return path
