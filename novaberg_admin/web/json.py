from typing import IO, Any

import orjson
from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework import parsers, renderers
from rest_framework.exceptions import ParseError


class Renderer(renderers.BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        return orjson.dumps(data, default=str, option=orjson.OPT_NON_STR_KEYS)


class Parser(parsers.BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[bytes], *args: Any, **kwargs: Any) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if len(body := stream.read(limit + 1)) > limit:
            raise ParseError(_("The body is larger than %(n)d bytes.") % {"n": limit})
        try:
            return orjson.loads(body)
        except orjson.JSONDecodeError as error:
            message = _("The body isn't JSON. It goes wrong in line %(line)d, column %(column)d.")
            raise ParseError(message % {"line": error.lineno, "column": error.colno}) from None
