"""The stores, each declared once. The timeline declares itself."""

from dataclasses import dataclass

from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Now
from django.db.models.lookups import LessThan
from django.utils.translation import gettext_lazy as _

from memory.stores import models
from memory.stores.short_term import ShortTermCarrier
from novaberg_admin.carriers import RETIRE, TEXT, Axis, Carrier
from novaberg_admin.journal.tables import register
from novaberg_admin.journal.values import Values


@dataclass(frozen=True, eq=False, kw_only=True)
class NoteCarrier(Carrier):
    def retirement(self, active: bool) -> Values:
        return {"active": active, "status": models.Note.OPEN if active else models.Note.ARCHIVED}


# A scalar subquery, because NOT EXISTS makes the planner scan the whole projection. It does so
# for IS NULL too, which it takes to be rare, so we ask whether the twin's id is below 1.
_twin = models.Node.objects.filter(
    source_key=OuterRef("key"), user_id=OuterRef("user_id"), character_id=OuterRef("character_id")
)

LONG_TERM = register(
    Carrier(
        name="lzg",
        label=_("Long-term"),
        model=models.Node,
        lasting_key="source_key",
        writes=frozenset({*Axis, TEXT, RETIRE}),
    )
)
SHORT_TERM = register(
    ShortTermCarrier(
        name="kzg",
        label=_("Short-term"),
        model=models.ShortTermEntry,
        lasting_key="key",
        listed=Q(LessThan(Coalesce(Subquery(_twin.values("pk")), 0), 1), expires_at__gt=Now())
        & ~Q(text=""),
        writes=frozenset({*Axis, RETIRE}),
    )
)
NOTES = register(
    NoteCarrier(
        name="note",
        label=_("Note"),
        model=models.Note,
        title="name",
        is_active=Q(active=True) & ~Q(status=models.Note.ARCHIVED),
        writes=frozenset({*Axis, TEXT, RETIRE}),
    )
)
FACTS = register(
    Carrier(
        name="fact",
        label=_("Fact"),
        model=models.Fact,
        entities=("subject_id", "object_id"),
        # Undoing a fact retires it with its magnets, which it can't do without.
        pinning=Q(active=True),
        writes=frozenset({Axis.TIME, RETIRE}),
    )
)
OBJECTS = register(
    Carrier(
        name="object",
        label=_("Object"),
        model=models.Object,
        text="name",
        entities=("entity_id",),
        anchor=None,
        writes=frozenset({Axis.ENTITY}),
    )
)
PROPERTIES = register(
    Carrier(
        name="property",
        label=_("Property"),
        model=models.Property,
        title="name",
        text="value",
        entities=("object__entity_id",),
        writes=frozenset({Axis.TIME}),
    )
)
KNOWLEDGE = register(
    Carrier(
        name="knowledge",
        label=_("Knowledge"),
        model=models.Knowledge,
        title="topic",
        text="summary",
        writes=frozenset({Axis.ENTITY, Axis.TIME}),
    )
)
FILES = register(
    Carrier(
        name="file",
        label=_("File"),
        model=models.File,
        title="name",
        text="summary",
        listed=Q(folder__active=True),
        writes=frozenset({Axis.ENTITY, Axis.TIME}),
    )
)
