"""The magnet editor of one memory: a fragment for rows, a memory's page and a timeline entry's."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from memory.binding.actions import bind, restore, retire, reword
from memory.binding.models import Reason
from memory.binding.serializers import MagnetsInput, ReasonInput
from memory.query import lookup
from memory.ui.rows import Chips
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import RETIRE, TEXT, Axis
from novaberg_admin.journal.outcome import Done
from novaberg_admin.web.pages import announce, pair_page


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def editor(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    """With `?magnets`, it leaves the wording and retiring to the page around it."""
    if request.method == "POST":
        announce(request, access, _write(request, access, ref))
    memory, chips = lookup.memory(access, ref), Chips(access)
    carrier = memory.carrier
    may = carrier.can_edit(access)
    writes = [*Axis] if "magnets" in request.GET else [*Axis, TEXT, RETIRE]
    context = {
        "memory": memory,
        "uid": memory.ref.replace(":", "-"),
        "url": request.get_full_path(),
        "can": {str(write): may and carrier.accepts(write) for write in writes},
        "has_time": carrier.carries(Axis.TIME),
        "has_themes": carrier.carries(Axis.THEME),
        "entities": [(chips.entity(entity), entity) for entity in memory.entities],
        "time": chips.anchor(memory),
        "themes": [(chips.theme(theme), theme) for theme in memory.themes],
        "reasons": Reason.choices,
    }
    return render(request, "binding/editor.html", context)


def _write(request: HttpRequest, access: Access, ref: str) -> Done[None]:
    match request.POST.get("do"):
        case "retire":
            return retire(access, [ref], ReasonInput.read(request.POST).reason)
        case "restore":
            return restore(access, [ref], allow_conflict="allow_conflict" in request.POST)
        case "reword":
            return reword(access, ref, request.POST.get("text", ""), request.POST.get("was"))
    return bind(access, [ref], MagnetsInput.read(request.POST).binding)
