"""The one way from a typed start, end and precision to a period."""

from datetime import date, datetime

from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid
from timeline.dates.field import read_end, read_period
from timeline.periods import Period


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
    if end:
        if period.end:
            raise Invalid(_("The end is given twice."), field="end")
        period = read_end(end, period, now)
    if not precision or precision == period.precision:
        return period
    last: date | None = period.end
    if period.end and not period.timed:
        last = period.last_day
    return Period.checked(period.start, precision, last)
