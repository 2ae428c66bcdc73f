"""What stands between clients and Django, so that a slow client holds up nobody else.

Each client has a cheap thread of the server's. Django's few threads, which hold the database's
connections, get a request once it has arrived whole, and leave a whole answer.
"""

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.core.signals import request_started
from django.http import HttpResponse, HttpResponseBase, HttpResponseServerError
from django.utils import translation
from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid
from novaberg_admin.serving import before_requests
from novaberg_admin.web.failures import TooLarge, as_refusal
from novaberg_admin.web.frame import refused

THREADS, EXPORT_THREADS = 4, 2
MEGABYTE = 2**20
LARGEST_BODY = 25 * MEGABYTE
Environ = dict[str, Any]


class Front(WSGIHandler):
    def __init__(self) -> None:
        super().__init__()
        self._requests = ThreadPoolExecutor(THREADS)
        self._exports = ThreadPoolExecutor(EXPORT_THREADS)

    def __call__(self, environ: Environ, start_response: Any) -> Iterable[bytes]:  # type: ignore[override]
        threads = self._exports if "/export" in environ["PATH_INFO"] else self._requests
        try:
            with SpooledTemporaryFile(MEGABYTE) as body:
                _receive(environ, body)
                response, content = threads.submit(self._answer, environ).result()
        except Exception as error:
            response = _failure(WSGIRequest(environ), error)
            content = list(response)
        cookies = [("Set-Cookie", each.OutputString()) for each in response.cookies.values()]
        status = f"{response.status_code} {response.reason_phrase}"
        start_response(status, [*response.items(), *cookies])
        return content

    def _answer(self, environ: Environ) -> tuple[HttpResponseBase, Iterable[bytes]]:
        """An export that fails midway is refused, where a streamed one would look whole."""
        request_started.send(sender=type(self), environ=environ)
        for prepare in before_requests:
            prepare(environ["PATH_INFO"])
        response: Any = self.get_response(WSGIRequest(environ))
        try:
            if not response.streaming:
                return response, [response.content]
            file = SpooledTemporaryFile(8 * MEGABYTE)  # noqa: SIM115
            for chunk in response:
                file.write(chunk)
            response.setdefault("Content-Length", file.tell())
            return response, _send(file)
        finally:
            response.close()


def _receive(environ: Environ, body: IO[bytes]) -> None:
    """Django would take a chunked body, which states no length, for an empty one."""
    stated = int(environ.get("CONTENT_LENGTH") or 0)
    if not stated and "HTTP_TRANSFER_ENCODING" not in environ:
        return
    size = 0
    while max(stated, size) <= LARGEST_BODY and (chunk := environ["wsgi.input"].read(2**16)):
        size += body.write(chunk)
    with translation.override(translation.get_language_from_request(WSGIRequest(environ))):
        if max(stated, size) > LARGEST_BODY:
            raise TooLarge(_("This request is too large."))
        if size < stated:
            raise Invalid(_("Only a part of this request arrived. Try again."))
    body.seek(0)
    environ.update({"wsgi.input": body, "CONTENT_LENGTH": str(size)})


def _failure(request: WSGIRequest, error: Exception) -> HttpResponse:
    with translation.override(translation.get_language_from_request(request)):
        if refusal := as_refusal(error):
            return refused(request, refusal)
    # The server's own log would quote the error's message.
    logging.getLogger(__name__).error("Internal Server Error: %s", request.path, exc_info=error)
    return HttpResponseServerError()


def _send(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, 2**16), b"")
