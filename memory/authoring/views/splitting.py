from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from memory.authoring import actions
from memory.authoring.actions.writing import require_splittable
from memory.authoring.halves import halves
from memory.authoring.serializers import LONGEST_TEXT, SplitInput
from memory.binding.serializers import period_value
from memory.query import lookup
from memory.ui.rows import time_label
from novaberg_admin.access.grants import Access
from novaberg_admin.web.pages import announce, pair_page
from timeline.dates.phrases import find_phrases


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def split(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    memory = lookup.memory(access, ref)
    require_splittable(memory)
    if request.method == "POST":
        typed = zip(request.POST.getlist("text"), request.POST.getlist("timeline"), strict=False)
        parts = [{"text": text, "timeline": time} for text, time in typed]
        asked = SplitInput.read({"parts": parts})
        announce(request, access, actions.split(access, memory.ref, asked.embedded()))
        return HttpResponse(status=204)
    phrases = find_phrases(memory.full_text[:LONGEST_TEXT], memory.written_at)
    times = [(period_value(phrase.period), phrase.period) for phrase in phrases]
    context = {
        "memory": memory,
        "halves": halves(memory.full_text, phrases),
        "times": times,
        "present": memory.anchor and memory.anchor.active and time_label(memory.anchor),
    }
    return render(request, "authoring/split.html", context)
