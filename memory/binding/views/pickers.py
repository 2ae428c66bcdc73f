from typing import Annotated

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from rest_framework.serializers import CharField, ChoiceField

from memory.binding.options import Mode, Option, entity_options, theme_options, time_options
from memory.query import lookup
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis
from novaberg_admin.web.inputs import Input, without_blanks
from novaberg_admin.web.pages import pair_page


class PickerInput(Input):
    axis: Annotated[Axis, ChoiceField(list(Axis))]
    mode: Annotated[Mode, ChoiceField(list(Mode))] = Mode.ADD
    typed: Annotated[str, CharField(max_length=255)] = ""
    ref: Annotated[str, CharField(max_length=40)] = ""


@require_safe
@pair_page
def options(request: HttpRequest, access: Access) -> HttpResponse:
    asked = PickerInput.read(without_blanks(request.GET))
    found = _options(access, asked) or [Option(_("Nothing found."))]
    context = {"options": found, "axis": asked.axis, "typed": asked.typed}
    return render(request, "binding/options.html", context)


def _options(access: Access, asked: PickerInput) -> list[Option]:
    if asked.axis == Axis.ENTITY:
        return entity_options(access, asked.typed, asked.mode)
    if asked.axis == Axis.THEME:
        return theme_options(access, asked.typed, asked.mode)
    written_at = lookup.memory(access, asked.ref).written_at if asked.ref else None
    return time_options(access, asked.typed, written_at or now())
