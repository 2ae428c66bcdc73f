"""What `doctor` says of embeddings and edges."""

from collections.abc import Iterator

from django.conf import settings
from django.db import connection

from memory.meaning import edges, embedder, model_check
from memory.meaning.models import Renewal
from memory.stores.models import Edge, Node
from novaberg_admin.database import may_add_to
from novaberg_admin.diagnosis import Finding, Level
from novaberg_admin.errors import Unavailable

OLLAMA_SECONDS = 30


def examine() -> Iterator[Finding]:
    yield _model()
    if not settings.READ_ONLY:
        yield from _missing_grants()
    for kind in Renewal.Kind:
        if waiting := Renewal.objects.filter(kind=kind).values("table", "row").distinct().count():
            yield Finding(Level.NOTE, f"{waiting:,} rows wait for their {kind} to be renewed.")


def _missing_grants() -> Iterator[Finding]:
    role = connection.ops.quote_name(connection.connection.info.user)
    for model, rights, loss in [
        (Edge, edges.RIGHTS, "renew associations, so bindings don't reach recall"),
        (Node, ["INSERT"], "add memories"),
    ]:
        if model.installed() and not may_add_to(table := model._meta.db_table, rights):
            grants = f"GRANT {', '.join(rights)} ON {table} TO {role};"
            grants += f" GRANT USAGE ON {table}_id_seq TO {role};"
            yield Finding(Level.WARNING, f"This role may not {loss}. Run: {grants}")


def _model() -> Finding:
    if embedder.is_imitated():
        return Finding(Level.NOTE, "The demo imitates meaning. OLLAMA_GPU_URL gives it a model.")
    if not embedder.is_configured():
        text = "OLLAMA_GPU_URL isn't set, so embeddings don't follow, and rewrites are refused."
        return Finding(Level.WARNING, text)
    try:
        model_check.vouched_vectors(["Guten Tag"], OLLAMA_SECONDS)
    except Unavailable as refusal:
        return Finding(Level.WARNING, refusal.message)
    if not model_check.witnesses():
        return Finding(Level.NOTE, f"{embedder.name()} answers. No stored vector can confirm it.")
    return Finding(Level.FINE, f"{embedder.name()} gives the vectors that Novaberg has stored.")
