"""The memories that a list's bulk bar names: ticked rows, or all matches but the unticked."""

from django.http import QueryDict
from django.utils.translation import gettext as _

from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.stores.refs import MOST_REFS
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid


def selected(access: Access, data: QueryDict) -> list[str]:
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
