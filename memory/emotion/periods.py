"""Cutting a range of days into few enough bars to draw."""

from datetime import date, timedelta
from typing import NamedTuple

from django.utils.formats import date_format

from memory.bundles.links import range_label
from timeline.periods import DAY, add_months, day_label

LONGEST_DAYS = {"day": 100, "week": 750, "month": 3800}


class Bucket(NamedTuple):
    first: date
    last: date
    label: str
    tick: str


def unit_for(first: date, last: date) -> str:
    """By PostgreSQL's name for it."""
    days = (last - first).days
    return next((unit for unit, longest in LONGEST_DAYS.items() if days <= longest), "year")


def start_of(day: date, unit: str) -> date:
    match unit:
        case "week":
            return day - timedelta(days=day.weekday())
        case "month":
            return day.replace(day=1)
        case "year":
            return day.replace(month=1, day=1)
    return day


def buckets(first: date, last: date) -> dict[date, Bucket]:
    """By the start of their unit. The outer two are cut to the range."""
    unit, found = unit_for(first, last), {}
    start = start_of(first, unit)
    while start <= last:
        if unit in ("day", "week"):
            following, tick = start + DAY * (7 if unit == "week" else 1), day_label(start)
        else:
            following = add_months(start, 12 if unit == "year" else 1)
            tick = date_format(start, "Y" if unit == "year" else "M Y")
        days = max(start, first), min(following - DAY, last)
        found[start] = Bucket(*days, range_label(*days), tick)
        start = following
    return found
