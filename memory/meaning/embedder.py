"""From text to vector: by Novaberg's own Ollama, or in the demo by an imitation."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from django.conf import settings
from django.utils.translation import gettext as _

from memory.meaning import imitation
from memory.meaning.vectors import Vector, unit
from memory.stores.models.columns import DIMENSIONS
from novaberg_admin.errors import Unavailable

LONGEST_TEXT = 20_000
"""The model reads far less than this."""
QUESTION_SECONDS = 8


def is_imitated() -> bool:
    return bool(settings.EMBEDDED and not settings.OLLAMA_GPU_URL)


def is_configured() -> bool:
    return bool(settings.EMBEDDED or settings.OLLAMA_GPU_URL)


def name() -> str:
    return imitation.NAME if is_imitated() else str(settings.EMBED_MODEL)


def unconfigured() -> Unavailable:
    return Unavailable(_("This needs an embedding: set OLLAMA_GPU_URL to Novaberg's Ollama."))


def embed(texts: Sequence[str], seconds: float) -> Vector:
    """A unit vector for each text, from whatever model answers. `model_check` vouches for it."""
    beginnings = [text[:LONGEST_TEXT] for text in texts]
    if is_imitated():
        return np.array([imitation.embed(text) for text in beginnings])
    if not is_configured():
        raise unconfigured()
    answers = _ask(beginnings, seconds)
    for length in {len(answer) for answer in answers} - {DIMENSIONS}:
        message = _("%(model)s gives vectors of %(length)d numbers, and Novaberg's have %(ours)d.")
        raise Unavailable(message % {"model": name(), "length": length, "ours": DIMENSIONS})
    vectors = np.array([unit(answer) for answer in answers])
    if len(vectors) != len(texts) or not vectors.any(axis=1).all():
        raise _no_embeddings()
    return vectors


def preload() -> None:
    if settings.OLLAMA_GPU_URL:
        _client(settings.OLLAMA_GPU_URL, QUESTION_SECONDS)


def _ask(texts: list[str], seconds: float) -> Sequence[Sequence[float]]:
    # They take a quarter of a second to import, which a start without Ollama is spared.
    import httpx
    import ollama

    try:
        answer = _client(settings.OLLAMA_GPU_URL, seconds).embed(settings.EMBED_MODEL, texts)
    except ollama.ResponseError as error:
        # Its own message may quote the text.
        if error.status_code == 404:
            message = _("Ollama has no model %(model)s. Set EMBED_MODEL as Novaberg has it.")
        else:
            message = _("Ollama answers with error %(status)d for the model %(model)s.")
        raise Unavailable(message % {"model": name(), "status": error.status_code}) from None
    except httpx.TimeoutException:
        message = _("Ollama didn't answer within %(seconds)d seconds.")
        raise Unavailable(message % {"seconds": seconds}) from None
    except (ConnectionError, httpx.HTTPError, httpx.InvalidURL):
        raise Unavailable(_("Ollama can't be reached at OLLAMA_GPU_URL.")) from None
    except (ValueError, TypeError):
        raise _no_embeddings() from None
    embeddings: Sequence[Sequence[float]] = answer.embeddings
    return embeddings


def _no_embeddings() -> Unavailable:
    return Unavailable(_("What answers at OLLAMA_GPU_URL gives no embeddings."))


@cache
def _client(url: str, seconds: float) -> Any:
    import ollama

    # Private texts go to this address alone: through no proxy, and after no redirect.
    return ollama.Client(url, timeout=seconds, trust_env=False, follow_redirects=False)
