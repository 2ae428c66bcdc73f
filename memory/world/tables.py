"""What a curator has looked at and found in order, so that it isn't offered again."""

from collections.abc import Collection

from django.utils.translation import gettext_lazy as _

from memory.dismissals.kinds import DismissalKind, Subject
from memory.stores.declared import FACTS
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.tables import Caption, register


def _name_themes(access: Access, groups: Collection[Subject]) -> dict[Subject, Caption]:
    return {themes: Caption(" ≠ ".join(themes)) for themes in groups}


def _name_facts(access: Access, kept: Collection[Subject]) -> dict[Subject, Caption]:
    captions = FACTS.captions(access, [int(pk) for (pk,) in kept])
    return {(str(pk),): caption for pk, caption in captions.items()}


DISTINCT_THEMES = register(
    DismissalKind(name="distinct-themes", label=_("Distinct themes"), describe=_name_themes)
)
KEPT_FACTS = register(DismissalKind(name="kept-fact", label=_("Kept fact"), describe=_name_facts))
