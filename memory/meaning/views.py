from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memory.meaning import embedder
from memory.meaning.progress import progress
from memory.query import lookup
from novaberg_admin.access.grants import Access
from novaberg_admin.web.pages import pair_page


@require_safe
@pair_page
def status(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    memory = lookup.memory(access, ref)
    context = {
        "memory": memory,
        "progress": progress(access, memory),
        "is_imitated": embedder.is_imitated(),
    }
    return render(request, "meaning/status.html#answer", context)
