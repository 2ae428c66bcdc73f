"""One change to a selection, or to all matches of a filter: a preview, then the change itself."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from memory.binding.actions import Binding, Keep, bind, restore, retire
from memory.binding.models import Reason
from memory.binding.selecting import selected
from memory.binding.serializers import MagnetsInput, ReasonInput
from memory.query import lookup
from memory.stores.models import Entity
from memory.ui.rows import rows, time_label
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.actions import Action
from novaberg_admin.journal.entries import labelled
from novaberg_admin.web.pages import announce, pair_page
from timeline.models import Entry
from timeline.periods import Period

SAMPLE = 5
_FIELDS = ["do", *MagnetsInput.schema()().fields]


class _Order(NamedTuple):
    action: Action[Any, None]
    arguments: tuple[Any, ...]
    steps: list[str]


@require_POST
@pair_page
def preview(request: HttpRequest, access: Access) -> HttpResponse:
    order, refs = _order(access, request.POST), selected(access, request.POST)
    done = order.action.preview(access, refs, *order.arguments, leave_out=True)
    left_out = {row.ref for row in done.left_out}
    taken = [ref for ref in refs if ref not in left_out]
    context = {
        "steps": order.steps,
        "selected": len(taken),
        "counts": labelled(done.counts),
        "left_out": [done.remark] if left_out else [],
        "rows": rows(access, lookup.memories(access, taken[:SAMPLE])),
        "unseen": len(taken[SAMPLE:]),
        "refs": " ".join(refs),
        "order": [(name, value) for name in _FIELDS for value in request.POST.getlist(name)],
        "reasons": Reason.choices if order.action is retire else [],
    }
    return render(request, "binding/preview.html", context)


@require_POST
@pair_page
def apply(request: HttpRequest, access: Access) -> HttpResponse:
    """Changes just the memories that the preview counted."""
    order, refs = _order(access, request.POST), request.POST.get("refs", "").split()
    announce(request, access, order.action(access, refs, *order.arguments, leave_out=True))
    return HttpResponse(status=204)


def _order(access: Access, data: QueryDict) -> _Order:
    match data.get("do"):
        case "retire":
            return _Order(retire, (ReasonInput.read(data).reason,), [_("Retire")])
        case "restore":
            return _Order(restore, (), [_("Restore")])
    binding = MagnetsInput.read(data).binding
    return _Order(bind, (binding,), _steps(access, binding))


def _steps(access: Access, binding: Binding) -> list[str]:
    def names(ids: Collection[int]) -> list[str]:
        return list(Entity.objects.of(access).filter(pk__in=ids).values_list("name", flat=True))

    steps = [
        sentence % {"name": name}
        for sentence, magnets in [
            (_("Add the entity “%(name)s”"), [*names(binding.add_entities), *binding.new_entities]),
            (_("Remove the entity “%(name)s”"), names(binding.remove_entities)),
            (_("Add the theme “%(name)s”"), binding.add_themes),
            (_("Remove the theme “%(name)s”"), binding.remove_themes),
        ]
        for name in magnets
    ]
    if binding.time is None:
        steps.append(_("Clear the time"))
    elif binding.time is not Keep.TIME:
        if isinstance(binding.time, Period):
            when = binding.time.label
        else:
            when = "".join(map(time_label, Entry.objects.of(access).filter(pk=binding.time)))
        steps.append(_("Set the time to %(when)s, in place of any other") % {"when": when})
    return steps
