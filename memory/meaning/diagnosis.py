"""What `doctor` says of embeddings and edges."""

from collections.abc import Iterator

from django.conf import settings
from django.db import connection

from memory.meaning import edges, embedder, model_check
from memory.meaning.models import Renewal
from memory.stores.models import Edge
from novaberg_admin.diagnosis import Finding, Level
from novaberg_admin.errors import Unavailable

OLLAMA_SECONDS = 30


def examine() -> Iterator[Finding]:
    yield _model()
    if Edge.installed() and not settings.READ_ONLY and not edges.may_write():
        role = connection.ops.quote_name(connection.connection.info.user)
        yield Finding(
            Level.WARNING,
            "This role may not renew associations, so bindings don't reach recall. Run:"
            f" GRANT INSERT, DELETE ON lzg_kanten TO {role};"
            f" GRANT USAGE ON lzg_kanten_id_seq TO {role};",
        )
    for kind in Renewal.Kind:
        if waiting := Renewal.objects.filter(kind=kind).values("table", "row").distinct().count():
            yield Finding(Level.NOTE, f"{waiting:,} rows wait for their {kind} to be renewed.")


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
