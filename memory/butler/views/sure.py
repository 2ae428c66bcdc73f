"""Accept all sure suggestions: a preview from the worker, and one change."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from memory.butler.actions.answers import accept_all
from memory.butler.cards import marked
from memory.butler.inputs import AcceptedInput, PreviewInput, RowInput
from memory.butler.queue import Queue
from memory.butler.sure import Preview, find_sure
from memory.query import lookup
from memory.ui.rows import EXCERPT
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Missing
from novaberg_admin.jobs.models import Run
from novaberg_admin.web.pages import announce, pair_page

SECONDS_TO_WAIT = 0.2


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def sure(request: HttpRequest, access: Access) -> HttpResponse:
    access.require_write()
    if request.method == "POST":
        return _accept(request, access)
    queue, run_id = Queue.read(access, request.GET), PreviewInput.read(request.GET).run
    run = _found(access, run_id) if run_id else _started(queue)
    if not run.ends_within(SECONDS_TO_WAIT):
        context = {"run": run, "then": queue.url("butler-sure", run=run.pk)}
        return render(request, "butler/searching.html", context)
    preview: Preview = run.outcome()
    present = lookup.by_ref(access, [row["ref"] for row in preview["rows"]])
    rows = [
        {
            **row,
            "text": marked(memory, row["marks"], EXCERPT),
            "order": json.dumps({"ref": row["ref"], **row["magnets"]}),
        }
        for row in preview["rows"]
        if (memory := present.get(row["ref"]))
    ]
    return render(request, "butler/sure.html", {**preview, "rows": rows})


def _found(access: Access, run_id: int) -> Run:
    if (run := Run.find(access, run_id)).job != find_sure.name:
        raise Missing(_("This preview is damaged. Open it again."))
    return run


def _started(queue: Queue) -> Run:
    """Opening the dialog again follows the search that is under way."""
    same = Run.seen_by(queue.access).filter(job=find_sure.name, arguments__query=queue.query())
    return same.filter(ended_at=None).first() or find_sure.start(queue.access, queue.query())


def _accept(request: HttpRequest, access: Access) -> HttpResponse:
    """Binds just what the preview showed, however the suggestions have changed since."""
    asked = AcceptedInput.read(request.POST)
    bindings = {row.ref: row.binding for row in map(RowInput.read, asked.accepted)}
    done = accept_all(access, bindings, [ref for ref in asked.shown if ref not in bindings])
    text = ngettext("Bound %(n)d memory", "Bound %(n)d memories", done.value) % {"n": done.value}
    announce(request, access, done, text)
    return HttpResponse(status=204)
