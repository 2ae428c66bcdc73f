"""The one way from a typed start, end and precision to a period."""

from datetime import datetime

from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid
from timeline.dates.field import read_end, read_period
from timeline.periods import CLOCK_STEPS, Period


def period_of(
    start: str | Period,
    end: str | None = None,
    precision: str | None = None,
    *,
    now: datetime,
    yearly: bool = False,
) -> Period:
    """Without a precision, the texts decide it. A refusal names `start`, `end` or `precision`."""
    period = read_period(start, now, yearly=yearly) if isinstance(start, str) else start
    if end and period.end:
        raise Invalid(_("The end is given twice."), field="end")
    if end and precision and precision not in CLOCK_STEPS:
        return Period.checked(period.start, precision, read_period(end, now, "end").last_day)
    if end:
        period = read_end(end, period, now)
    return Period.checked(period.start, precision, period.end) if precision else period
