"""Logs say where something failed, and never with what: an error's message may quote a memory."""

import logging
import threading
import traceback
from typing import Any


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own rendering there.
        return super().format(record)

    def formatException(self, exc_info: Any) -> str:
        parts = []
        error: traceback.TracebackException | None = traceback.TracebackException(*exc_info)
        while error:
            parts.append("".join(error.stack.format()) + error.exc_type.__qualname__)
            error = error.__cause__ or error.__context__
        return "\nwhich came from\n".join(parts)


def log_failed_thread(failure: threading.ExceptHookArgs) -> None:
    logging.getLogger(__name__).error("A thread failed", exc_info=failure.exc_value)
