from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django_htmx.http import trigger_client_event

from novaberg_admin.access.grants import Access
from novaberg_admin.jobs.models import Run, State
from novaberg_admin.web.pages import pair_page


@require_safe
@pair_page
def progress(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    run = Run.find(access, id)
    response = render(request, "jobs/progress.html#state", {"run": run})
    if run.state == State.DONE:
        trigger_client_event(response, f"run-{run.pk}-done")
    return response
