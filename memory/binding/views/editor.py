"""The magnet editor of one memory: a fragment for rows, a memory's page and a timeline entry's."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from memory.binding.inputs import MagnetsInput, binding_of
from memory.binding.magnets import bind
from memory.binding.retiring import restore, retire
from memory.binding.wording import reword
from memory.query import lookup
from memory.ui.rows import Chips
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import RETIRE, TEXT, Axis
from novaberg_admin.journal.actions import Done
from novaberg_admin.web.inputs import valid
from novaberg_admin.web.pages import announce, pair_page


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def editor(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    """With `?magnets`, it leaves the wording and retiring to the page around it."""
    if request.method == "POST":
        announce(request, access, _write(request, access, ref))
    memory, chips = lookup.memory(access, ref), Chips(access)
    carrier = memory.carrier
    may = access.can_write_shared if carrier.is_shared else access.can_write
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
    }
    return render(request, "binding/editor.html", context)


def _write(request: HttpRequest, access: Access, ref: str) -> Done[None]:
    match request.POST.get("do"):
        case "retire":
            return retire(access, [ref])
        case "restore":
            return restore(access, [ref])
        case "reword":
            return reword(access, ref, request.POST.get("text", ""), request.POST.get("was"))
    return bind(access, [ref], binding_of(valid(MagnetsInput, request.POST)))
