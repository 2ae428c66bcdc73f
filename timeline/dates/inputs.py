"""A day in a request, as a script sends it or as someone types it."""

from datetime import MAXYEAR, MINYEAR, date
from typing import Any

from django.utils.timezone import now
from django.utils.translation import gettext as _
from rest_framework import serializers

from novaberg_admin.errors import Invalid
from timeline.dates.field import Direction, read_date


class Day(serializers.DateField):
    """A longer period, such as "Juni 2026", stands for its first day, or with `last` its last."""

    def __init__(self, *, last: bool = False, **options: Any) -> None:
        self.last = last
        super().__init__(**options)

    def to_internal_value(self, value: Any) -> date:
        try:
            day = date.fromisoformat(str(value))
        except ValueError:
            day = self._typed(str(value))
        # The ends of the calendar have no local midnight.
        if day.year in (MINYEAR, MAXYEAR):
            message = _("The year %(year)s is outside the calendar. Enter a nearer date.")
            raise serializers.ValidationError(message % {"year": day.year})
        return day

    def _typed(self, text: str) -> date:
        try:
            period = read_date(text, now(), Direction.NEAREST).period
        except Invalid as refusal:
            raise serializers.ValidationError(refusal.message) from None
        return period.last_day if self.last else period.first_day
