from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django_htmx.http import trigger_client_event

from novaberg_admin.access.grants import Access
from novaberg_admin.jobs import worker
from novaberg_admin.jobs.models import Run, State
from novaberg_admin.jobs.queue import jobs
from novaberg_admin.jobs.routines import failures, routines
from novaberg_admin.web.pages import pair_page
from novaberg_admin.web.paging import Paging, page_of_rows


@require_safe
@pair_page
def progress(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    run = Run.find(access, id)
    response = render(request, "jobs/progress.html#state", {"run": run})
    if run.state == State.DONE:
        trigger_client_event(response, f"run-{run.pk}-done")
    return response


@require_safe
@pair_page
def background(request: HttpRequest, access: Access) -> HttpResponse:
    page = page_of_rows(Run.seen_by(access), Paging.read(request.GET), "-id")
    failed = failures()
    context = {
        "page": page.showing((jobs.get(run.job), run) for run in page.items),
        "routines": [(routine, failed.get(routine)) for routine in routines.values()],
        "has_worker": worker.is_running(),
        "is_busy": not all(run.has_ended for run in page.items),
    }
    return render(request, "jobs/background.html", context)
