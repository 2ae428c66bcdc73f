"""What a curator has let stand. Memories go by their identity, which outlasts promotion."""

from collections.abc import Collection

from django.utils.translation import gettext_lazy as _

from memory.dismissals.kinds import DismissalKind, Subject
from memory.review.sources import STORES
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.tables import Caption, register

NAMED = 2


def _name(access: Access, subjects: Collection[Subject]) -> dict[Subject, Caption]:
    wanted = {identity for subject in subjects for identity in subject[:NAMED]}
    texts: dict[str, str] = {}
    for carrier in STORES:
        key = str(carrier.lasting_key)
        texts |= carrier.rows(access).filter((f"{key}__in", wanted)).values_list(key, "text")
    return {
        subject: Caption(" | ".join(texts.get(identity, "…") for identity in subject[:NAMED]))
        for subject in subjects
    }


NOT_THE_SAME = register(DismissalKind(name="no-repeat", label=_("Not the same"), describe=_name))
BOTH_KEPT = register(DismissalKind(name="both-kept", label=_("Both kept"), describe=_name))
