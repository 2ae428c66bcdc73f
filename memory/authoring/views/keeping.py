from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from memory.authoring import actions
from memory.authoring.serializers import WeightInput
from memory.binding.selecting import selected
from memory.query import lookup
from memory.ui.rows import rows
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.entries import labelled
from novaberg_admin.web.pages import announce, pair_page

SAMPLE = 5


@require_POST
@pair_page
def pins(request: HttpRequest, access: Access) -> HttpResponse:
    """A list's selection gets a preview first, which sends it back as `confirmed`."""
    confirmed = request.POST.get("confirmed", "").split()
    refs = confirmed or selected(access, request.POST)
    is_unpin = "unpin" in request.POST
    if is_unpin:
        done = (actions.unpin if confirmed else actions.unpin.preview)(access, refs, leave_out=True)
    else:
        wordings = actions.entry_wordings(access, refs)
        run = actions.pin if confirmed else actions.pin.preview
        done = run(access, refs, wordings, leave_out=True)
    if confirmed:
        announce(request, access, done)
        return HttpResponse(status=204)
    context = {
        "is_unpin": is_unpin,
        "refs": " ".join(refs),
        "rows": rows(access, lookup.memories(access, refs[:SAMPLE])),
        "unseen": len(refs[SAMPLE:]),
        "counts": labelled(done.counts),
        "left_out": [done.remark] if done.left_out else [],
    }
    return render(request, "authoring/pins.html", context)


@require_POST
@pair_page
def weights(request: HttpRequest, access: Access) -> HttpResponse:
    asked = WeightInput.read(request.POST)
    announce(request, access, actions.set_weight(access, asked.refs, asked.weight))
    return HttpResponse(status=204)
