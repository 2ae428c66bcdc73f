"""What the pages and the API are asked."""

from datetime import date
from typing import Annotated

from django.utils.translation import gettext_lazy as _
from rest_framework.serializers import CharField, IntegerField

from memory.query.search import LONGEST_QUERY
from novaberg_admin.web.paging import Paging
from timeline.dates.inputs import Day

_NO_WORDS = dict.fromkeys(["required", "blank"], _("Type a word that was said."))


class ListInput(Paging):
    until: Annotated[date | None, Day(last=True, help_text="The last day to list.")] = None


class TranscriptInput(Paging):
    """For the page, where each turn brings its memories along."""

    limit: Annotated[int, IntegerField(min_value=1, max_value=500)] = 30


class SearchInput(Paging):
    q: Annotated[str, CharField(max_length=LONGEST_QUERY, error_messages=_NO_WORDS)]
