"""One change to a selection, or to all matches of a filter: a preview, then the change itself."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from memory.binding.inputs import MagnetsInput, binding_of
from memory.binding.magnets import Binding, Keep, bind
from memory.binding.permits import why_not
from memory.binding.retiring import restore, retire
from memory.query import lookup
from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.stores.models import Entity
from memory.stores.refs import MOST_REFS, parse
from memory.ui.rows import rows, time_label
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import RETIRE
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.actions import Action
from novaberg_admin.journal.entries import labelled
from novaberg_admin.web.inputs import valid
from novaberg_admin.web.pages import announce, pair_page
from timeline.models import Entry
from timeline.periods import Period

SAMPLE = 5
_FIELDS = ["do", *MagnetsInput().fields]


@dataclass(frozen=True)
class _Order:
    action: Action[Any, None]
    arguments: tuple[Any, ...]
    writes: Collection[str]
    describe: Callable[[], list[str]]


@require_POST
@pair_page
def preview(request: HttpRequest, access: Access) -> HttpResponse:
    order = _order(access, request.POST)
    refs: list[str] = []
    skipped: Counter[str] = Counter()
    for ref in _selected(access, request.POST):
        reasons = [why_not(parse(ref)[0], write) for write in order.writes]
        skipped.update(filter(None, reasons)) if any(reasons) else refs.append(ref)
    counts = order.action.preview(access, refs, *order.arguments).counts if refs else Counter()
    context = {
        "steps": order.describe(),
        "selected": len(refs),
        "counts": labelled(counts),
        "left_out": [
            _("%(number)s left out. %(reason)s") % {"number": number, "reason": reason}
            for reason, number in skipped.items()
        ],
        "rows": rows(access, lookup.memories(access, refs[:SAMPLE])),
        "unseen": max(len(refs) - SAMPLE, 0),
        "refs": " ".join(refs),
        "order": [(name, value) for name in _FIELDS for value in request.POST.getlist(name)],
    }
    return render(request, "binding/preview.html", context)


@require_POST
@pair_page
def apply(request: HttpRequest, access: Access) -> HttpResponse:
    """Changes just the memories that the preview counted."""
    order = _order(access, request.POST)
    announce(
        request,
        access,
        order.action(access, request.POST.get("refs", "").split(), *order.arguments),
    )
    return HttpResponse(status=204)


def _selected(access: Access, data: QueryDict) -> list[str]:
    refs = data.getlist("refs")
    if "all" in data:
        unticked = set(data.getlist("except"))
        matches = Selection(access, Filters.read(QueryDict(data.get("filters", ""))))
        refs = [ref for ref in matches.refs(MOST_REFS + len(unticked) + 1) if ref not in unticked]
    if not refs:
        raise Invalid(_("Select at least one memory."))
    if len(refs) > MOST_REFS:
        message = _("One change can take up to %(most)d memories. Narrow the bundle first.")
        raise Invalid(message % {"most": MOST_REFS})
    return list(dict.fromkeys(refs))


def _order(access: Access, data: QueryDict) -> _Order:
    match data.get("do"):
        case "retire":
            return _Order(retire, (), [RETIRE], lambda: [_("Retire")])
        case "restore":
            return _Order(restore, (), [RETIRE], lambda: [_("Restore")])
    binding = binding_of(valid(MagnetsInput, data))
    return _Order(bind, (binding,), binding.axes, lambda: _steps(access, binding))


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
