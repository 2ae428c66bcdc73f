"""Cutting a range of days into few enough bars to draw."""

from datetime import date
from typing import NamedTuple

from django.utils.formats import date_format

from memory.ui.links import range_label
from timeline.periods import DAY, add_months, day_label

MOST_DAYS, MOST_DAYS_BY_WEEK, MOST_DAYS_BY_MONTH = 100, 750, 3800


class Bucket(NamedTuple):
    first: date
    last: date
    label: str
    tick: str


def buckets(first: date, last: date) -> list[Bucket]:
    """Days, weeks, months or years. The outer two are cut to the range."""
    span, found, start = (last - first).days, [], first
    while start <= last:
        if span <= MOST_DAYS:
            following, tick = start + DAY, day_label(start)
        elif span <= MOST_DAYS_BY_WEEK:
            following, tick = start + DAY * (7 - start.weekday()), day_label(start)
        elif span <= MOST_DAYS_BY_MONTH:
            following, tick = add_months(start.replace(day=1), 1), date_format(start, "M Y")
        else:
            following, tick = date(start.year + 1, 1, 1), str(start.year)
        end = min(following - DAY, last)
        found.append(Bucket(start, end, range_label(start, end), tick))
        start = following
    return found
