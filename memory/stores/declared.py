"""The stores, each declared once. The timeline declares itself."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.contrib.postgres.search import SearchVector
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Now
from django.db.models.lookups import LessThan
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memory.stores import models
from memory.stores.short_term import ShortTermCarrier
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import RETIRE, TEXT, Axis, Carrier
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.outcome import about_row
from novaberg_admin.journal.tables import register
from novaberg_admin.journal.values import Edits, Key, Values


@dataclass(frozen=True, eq=False, kw_only=True)
class NoteCarrier(Carrier):
    def retirement(self, active: bool) -> Values:
        return {"active": active, "status": models.Note.OPEN if active else models.Note.ARCHIVED}

    def write(self, draft: Draft, edits: Edits) -> None:
        super().write(draft, edits)
        if summarised := [key for key, (_before, after) in edits.items() if "summary" in after]:
            words = SearchVector("name", "summary", config="german")
            self.model.objects.filter(pk__in=summarised).update(search_text=words)


@dataclass(frozen=True, eq=False, kw_only=True)
class ExclusiveCarrier(Carrier):
    """A store in which Novaberg allows one active row for each place, by a unique index."""

    place: tuple[str, ...]
    exclusive: Values = field(default_factory=dict)
    """The values of the rows to which that applies."""

    def why_not_restored(self, access: Access, keys: Collection[Key]) -> dict[Key, str]:
        """Of several that are restored to one place, the newest gets it."""
        if not keys or not all(map(self.model.has, self.exclusive)):
            return {}
        rows = self.rows(access).filter(Q(active=True) | Q(pk__in=keys), **self.exclusive)
        holders: dict[tuple[Any, ...], str] = {}
        reasons = {}
        ranked = rows.order_by("-active", "-pk").values_list("pk", str(self.text), *self.place)
        for key, text, *place in ranked:
            if (holder := holders.get(tuple(place))) is None:
                holders[tuple(place)] = text
            else:
                message = gettext("“%(other)s” holds in its place. Retire that first.")
                reasons[key] = message % {"other": holder}
        return reasons

    def write(self, draft: Draft, edits: Edits) -> None:
        restored = [
            key
            for key, (_before, after) in edits.items()
            if after.get("active") and after.keys().isdisjoint(self.place)
        ]
        for key, reason in self.why_not_restored(draft.access, restored).items():
            raise Conflict(about_row(draft.access, self, key, reason))
        super().write(draft, edits)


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
        never_fades=Q(pk__in=models.Pin.node_ids()),
        drifting=frozenset({"decayed_weight", "reinforced_at"}),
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
        writes=frozenset({*Axis, TEXT, RETIRE}),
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
    ExclusiveCarrier(
        name="fact",
        label=_("Fact"),
        model=models.Fact,
        entities=("subject_id", "object_id"),
        place=("subject_id", "relation"),
        exclusive={"single_valued": True},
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
    ExclusiveCarrier(
        name="property",
        label=_("Property"),
        model=models.Property,
        title="name",
        text="value",
        entities=("object__entity_id",),
        place=("object_id", "name_key"),
        writes=frozenset({Axis.TIME, RETIRE}),
    )
)
KNOWLEDGE = register(
    Carrier(
        name="knowledge",
        label=_("Knowledge"),
        model=models.Knowledge,
        title="topic",
        text="summary",
        writes=frozenset({Axis.ENTITY, Axis.TIME, RETIRE}),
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
