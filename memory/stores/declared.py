"""The stores, each declared once. The timeline declares itself."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.contrib.postgres.search import SearchVector
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Now
from django.db.models.lookups import LessThan
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memory.stores import models
from memory.stores.short_term import ShortTermCarrier
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import RETIRE, TEXT, Axis, Carrier, carriers
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Caption, Edits, Key, Table, register
from novaberg_admin.journal.values import Values, added


@dataclass(frozen=True, eq=False, kw_only=True)
class NoteCarrier(Carrier):
    def retirement(self, active: bool) -> Values:
        return {"active": active, "status": models.Note.OPEN if active else models.Note.ARCHIVED}


@dataclass(frozen=True, eq=False, kw_only=True)
class EntityTable(Table):
    def write(self, draft: Draft, edits: Edits) -> None:
        super().write(draft, edits)
        described = {"name", "type", "summary"}
        if edited := [key for key, (_before, after) in edits.items() if described & after.keys()]:
            self.index(edited)

    def index(self, keys: Collection[Key]) -> None:
        """Refresh the search text. Novaberg makes a new embedding at its next start."""
        words = SearchVector("name", "type", "summary", config="german")
        self.model.objects.filter(pk__in=keys).update(search_text=words, embedding=None)

    def in_use(self, user_id: str, keys: Collection[Key]) -> set[Key]:
        used: set[Key] = set()
        for carrier in carriers():
            rows = carrier.model.objects.of_user(user_id).filter(
                carrier.pinning, carrier.holding(keys)
            )
            for values in rows.values_list(*carrier.entities).distinct():
                used.update(values[0] if carrier.has_entity_list else values)
        return used & set(keys)

    def check_reversal(self, draft: Draft, since: datetime) -> None:
        """A merge or a retirement has taken all links off its entity, and none may come back."""
        links = {carrier.name: carrier.entities for carrier in carriers()}
        gained: set[int] = set()
        for item in draft.items:
            for name in item["after"].keys() & links.get(item["table"], ()):
                before, after = item["before"][name], item["after"][name]
                gained.update(added(before, after) if isinstance(after, list) else [after])
        entities = models.Entity.objects.of(draft.access).filter(pk__in=gained)
        if gone := entities.filter(active=False, invalid_at__gt=since).first():
            raise Conflict(gettext("“%(name)s” has been retired or merged.") % {"name": gone.name})

    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        names = super().captions(access, keys)
        return {key: Caption(name.text, access.url("entity", key)) for key, name in names.items()}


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
ENTITIES = register(EntityTable(name="entity", label=_("Entity"), model=models.Entity))
ALIASES = register(Table(name="alias", label=_("Alias"), model=models.Alias))
