"""A memory's page."""

from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import floatformat
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from memory.meaning import neighbours
from memory.query import lookup
from memory.stores.emotions import emotion_label
from memory.ui.links import OBSERVERS
from memory.ui.rows import Chips, noted, store_label, time_left, wording
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Unavailable
from novaberg_admin.web.pages import pair_page

RELATED = 6


@require_safe
@pair_page
def memory_page(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    memory = lookup.memory(access, ref)
    context = {
        "memory": memory,
        "wording": wording(memory),
        "stored": memory.carrier.rows(access).filter(pk=memory.key).first(),
        "store": store_label(memory),
        "chips": Chips(access).of(memory),
        "observer": OBSERVERS.get(memory.observer or ""),
        "emotion": memory.emotion and emotion_label(memory.emotion),
        "time_left": memory.expires_at and time_left(memory.expires_at, now()),
    }
    return render(request, "bundles/memory.html", context)


@require_safe
@pair_page
def related(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    memory = lookup.memory(access, ref)
    associated = {e.node_id: _why(e) for e in neighbours.associations(access, memory, RELATED)}
    near = {}
    with suppress(Unavailable):
        near = {
            pk: _("%(percent)d%% alike") % {"percent": round(100 * similarity)}
            for pk, similarity in neighbours.nearest(access, memory, RELATED)
        }
    context = {"associated": noted(access, associated), "near": noted(access, near)}
    return render(request, "bundles/related.html", context)


def _why(edge: neighbours.Association) -> str:
    reasons = [_("weight %(weight)s") % {"weight": floatformat(edge.weight, 2)}]
    if edge.shared_entity_ids:
        reasons.append(_("shared an entity"))
    if edge.shared_themes:
        reasons.append(_("shared a theme"))
    if edge.days_apart is not None:
        reasons.append(_("close in time"))
    return " · ".join(reasons)
