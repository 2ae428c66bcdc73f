"""The review list, and the dialog that makes a fact."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any, NamedTuple, Self

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.utils.timezone import localdate
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from rest_framework.serializers import BooleanField, CharField, ListField

from memory.binding.actions import restore, retire
from memory.entities.confirming import finish, is_confirmed
from memory.query import lookup
from memory.query.memories import Memory
from memory.stores.declared import FACTS
from memory.stores.models import Entity
from memory.stores.relations import RELATIONS, as_sentence
from memory.ui.rows import Chips, time_label
from memory.world.actions.facts import keep_fact, make_fact
from memory.world.facts.proposals import Party, Statement, propose
from memory.world.facts.review import (
    BY_CURATOR,
    Reviewed,
    View,
    one_fact,
    open_count,
    page_of_facts,
)
from memory.world.serializers.facts import FactListInput, HoldsFrom
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis
from novaberg_admin.errors import Invalid, Refusal
from novaberg_admin.web.inputs import Choice, Id, Input, without_blanks
from novaberg_admin.web.pages import announce, pair_page
from timeline.periods import day_label

NEW = "new:"


class Decision(Input):
    do: Annotated[str, Choice(["keep", "retire", "restore"])]


class FormParty(CharField):
    """An entity's id, or a name behind NEW."""

    def to_internal_value(self, data: Any) -> Any:
        text = super().to_internal_value(data)
        return text.removeprefix(NEW) if text.startswith(NEW) else Id().run_validation(text)


class FactForm(Input):
    offered: Annotated[Sequence[Party], ListField(child=FormParty(), max_length=200)] = ()
    picked_id: Annotated[int | None, Id(), "add_entities"] = None
    picked_name: Annotated[str | None, CharField(), "new_entities"] = None
    subject: Annotated[Party | None, FormParty()] = None
    relation: Annotated[str, Choice(list(RELATIONS))] = ""
    object: Annotated[Party | None, FormParty()] = None
    value: Annotated[str, CharField()] = ""
    lasting: Annotated[bool, BooleanField()] = False
    holds_from: HoldsFrom = None

    def with_pick(self) -> Self:
        """What the picker gave becomes the subject, or else the object."""
        if not (picked := self.picked_name or self.picked_id):
            return self
        if self.subject is None:
            return replace(self, offered=[*self.offered, picked], subject=picked)
        return replace(self, offered=[*self.offered, picked], object=picked)

    @property
    def said(self) -> Statement | None:
        """The form holds both an object and a value, and shows the one that the relation takes."""
        if self.subject is None or not (relation := RELATIONS.get(self.relation)):
            return None
        if relation.object_type and self.object is not None:
            return Statement(self.subject, relation.name, object=self.object)
        if not relation.object_type and self.value:
            return Statement(self.subject, relation.name, value=self.value)
        return None


class Row(NamedTuple):
    review: Reviewed
    sentence: str
    url: str
    chips: list[SafeString]
    about: str


@require_safe
@pair_page
def fact_list(request: HttpRequest, access: Access) -> HttpResponse:
    asked, flagged = FactListInput.read(without_blanks(request.GET)), open_count(access)
    view = asked.view or (View.FLAGGED if flagged else View.ACTIVE)
    page = page_of_facts(access, view, asked)
    context = {"views": View.choices, "view": view, "flagged": flagged, "page": page}
    return render(request, "world/facts.html", context | {"rows": _rows(access, page.items)})


@require_POST
@pair_page
def decide(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    match Decision.read(request.POST).do:
        case "keep":
            announce(request, access, keep_fact(access, id))
        case "retire":
            announce(request, access, retire(access, [FACTS.ref(id)]))
        case "restore":
            announce(request, access, restore(access, [FACTS.ref(id)]))
    return render(request, "world/facts.html#rows", {"rows": _rows(access, [one_fact(access, id)])})


@require_POST
@pair_page
def make(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    """The form as it stands, until it is confirmed."""
    memory = lookup.memory(access, ref)
    asked = FactForm.read(without_blanks(request.POST)).with_pick()
    if is_confirmed(request):
        if not asked.said:
            raise Invalid(_("Choose who it is about, the relation, and what it leads to."))
        done = make_fact(access, ref, asked.said, asked.lasting, asked.holds_from)
        return finish(request, access, done)
    context: dict[str, Any] = {
        "memory": memory,
        "asked": asked,
        "parties": _parties(access, memory, asked.offered),
        "relations": RELATIONS.values(),
    }
    if memory.anchor and memory.anchor.active and FACTS.accepts(Axis.TIME):
        context["when"] = time_label(memory.anchor)
    try:
        context["proposal"] = asked.said and propose(access, asked.said)
    except Refusal as refusal:
        context["refusal"] = refusal
    return render(request, "world/fact_form.html", context)


def _parties(
    access: Access, memory: Memory, offered: Sequence[Party]
) -> list[tuple[Party, str, str]]:
    """The user, the memory's entities and those that were picked: party, form value and name."""
    ids = [*memory.entity_ids, *(party for party in offered if isinstance(party, int))]
    entities = Entity.objects.of(access).filter(Q(pk__in=ids) | Q(type=Entity.HUMAN), active=True)
    names = dict.fromkeys(party for party in offered if isinstance(party, str))
    return [
        *((entity.pk, str(entity.pk), entity.name) for entity in entities.order_by("name", "pk")),
        *((name, NEW + name, name) for name in names),
    ]


def _rows(access: Access, reviews: Iterable[Reviewed]) -> list[Row]:
    chips = Chips(access)

    def row(review: Reviewed) -> Row:
        fact = review.fact
        about = [day_label(localdate(fact.written_at))]
        if fact.origin == BY_CURATOR:
            about.append(_("by a curator"))
        if not fact.active:
            about.append(_("retired"))
        elif review.kept:
            about.append(_("kept"))
        parties = [chips.entity(party) for party in (review.subject, review.object) if party]
        url = access.url("memory", review.ref)
        return Row(review, as_sentence(fact.text), url, parties, " · ".join(about))

    return list(map(row, reviews))
