"""The index pages: every theme and date, each leading to its bundle."""

from collections import Counter
from datetime import date
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.formats import date_format
from django.utils.timezone import localdate
from django.views.decorators.http import require_safe
from rest_framework.serializers import DateField

from memory.bundles.heat import ANCHOR, WRITTEN, HeatMap
from memory.bundles.indexes import IndexInput, index_page
from memory.query.facets import facet_at_hand
from memory.query.filters import Filters
from memory.ui.links import last_of_month
from memory.ui.rows import Chips
from novaberg_admin.access.grants import Access
from novaberg_admin.language.folding import fold
from novaberg_admin.web.inputs import Choice, Input, without_blanks
from novaberg_admin.web.pages import pair_page


class TimeInput(Input):
    by: Annotated[str, Choice([ANCHOR, WRITTEN])] = ANCHOR
    month: Annotated[date | None, DateField(input_formats=["%Y-%m"])] = None


@require_safe
@pair_page
def themes(request: HttpRequest, access: Access) -> HttpResponse:
    asked = IndexInput.read(without_blanks(request.GET))
    counted, renewing = facet_at_hand(access, Filters(), "themes")
    counts, chips, typed = counted or Counter(), Chips(access), fold(asked.q)
    found = {name: (name, n) for name, n in counts.items() if not typed or typed in fold(name)}
    page = index_page(asked, found)
    context = {
        "items": [(chips.theme(name), "", counts[name], name, name) for name in page.items],
        "page": page,
        "asked": asked,
        "renewing": renewing,
        "selects": "themes" if access.can_write else None,
    }
    return render(request, "bundles/themes.html", context)


@require_safe
@pair_page
def time(request: HttpRequest, access: Access) -> HttpResponse:
    asked = TimeInput.read(without_blanks(request.GET))
    name = "anchor_periods" if asked.by == ANCHOR else "written_periods"
    periods, renewing = facet_at_hand(access, Filters(), name)
    heat = HeatMap(access, asked.by, periods or Counter())
    month = asked.month or max((each for each in heat.months if each <= localdate()), default=None)
    context: dict[str, Any] = {"by": asked.by, "years": heat.years(month), "renewing": renewing}
    if month and month in heat.months:
        context |= {
            "month": heat.span(date_format(month, "F Y"), month, last_of_month(month)),
            "weekdays": WEEKDAYS_ABBR.values(),
            "days": heat.days(month),
        }
    return render(request, "bundles/time.html", context)
