"""What the pages and the API are asked."""

from datetime import date
from typing import Annotated

from django.utils.translation import gettext_lazy as _
from rest_framework.serializers import CharField

from memory.query.search import LONGEST_QUERY
from novaberg_admin.web.inputs import Day
from novaberg_admin.web.paging import Paging

_NO_WORDS = dict.fromkeys(["required", "blank"], _("Type a word that was said."))


class ListInput(Paging):
    until: Annotated[date | None, Day(help_text="Only those that began up to this day.")] = None


class SearchInput(Paging):
    q: Annotated[str, CharField(max_length=LONGEST_QUERY, error_messages=_NO_WORDS)]
