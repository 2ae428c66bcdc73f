import json
from collections.abc import Callable

from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django_htmx.http import trigger_client_event

from novaberg_admin.web.failures import as_refusal
from novaberg_admin.web.frame import refused
from novaberg_admin.web.pages import is_fragment


class AnswerMiddleware:
    """Keeps private answers out of caches, hands toasts to htmx, and turns refusals into pages."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response.headers.setdefault("Cache-Control", "private, no-store")
        stays = not ("HX-Redirect" in response or "HX-Refresh" in response)
        if (
            request.method == "POST"
            and is_fragment(request)
            and response.status_code < 300
            and stays
        ):
            for message in get_messages(request):
                is_change = message.extra_tags == "change"
                toast = json.loads(str(message)) if is_change else {"text": str(message)}
                trigger_client_event(response, "announce", toast)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = as_refusal(error)
        return refused(request, refusal) if refusal else None
