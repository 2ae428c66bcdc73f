"""The review list, and the dialog that makes a fact."""

from collections.abc import Collection
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.timezone import localdate
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from rest_framework import serializers

from memory.binding.inputs import MagnetsInput
from memory.binding.retiring import restore, retire
from memory.entities.dialogs import finish, is_confirmed, page_of
from memory.query import lookup
from memory.query.memories import Memory
from memory.stores.declared import FACTS
from memory.stores.models import Entity
from memory.stores.relations import RELATIONS
from memory.ui.rows import Chips
from memory.world.facts import review
from memory.world.facts.making import Party, Statement, make_fact, propose
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid, Refusal
from novaberg_admin.web.inputs import Id, OldInput, valid, without_blanks
from novaberg_admin.web.pages import announce, pair_page
from timeline.periods import day_label

NEW = "new:"


class ViewInput(OldInput):
    view = serializers.ChoiceField(review.View.values, required=False)


class DecisionInput(OldInput):
    do = serializers.ChoiceField(["keep", "retire", "restore"])


class FormParty(serializers.CharField):
    """An entity's id, or a name behind NEW."""

    def to_internal_value(self, data: Any) -> Any:
        text = super().to_internal_value(data)
        return text.removeprefix(NEW) if text.startswith(NEW) else Id().run_validation(text)


class FactForm(MagnetsInput):
    offered = serializers.ListField(child=FormParty(), default=list, max_length=200)
    subject = FormParty(default=None)
    relation = serializers.ChoiceField(list(RELATIONS), default=None)
    object = FormParty(default=None)
    value = serializers.CharField(default="")
    lasting = serializers.BooleanField(default=False)


@require_safe
@pair_page
def fact_list(request: HttpRequest, access: Access) -> HttpResponse:
    default = review.View.FLAGGED if review.open_count(access) else review.View.ACTIVE
    view = valid(ViewInput, without_blanks(request.GET)).get("view", default)
    page = page_of(request, review.fact_ids(access, view))
    context = {"views": review.View.choices, "view": view, "page": page}
    return render(request, "world/facts.html", context | _rows(access, list(page)))


@require_POST
@pair_page
def decide(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    decision, refs = valid(DecisionInput, request.POST)["do"], [f"{FACTS.name}:{id}"]
    if decision == "keep":
        announce(request, access, review.keep_fact(access, id))
    else:
        announce(request, access, (retire if decision == "retire" else restore)(access, refs))
    return render(request, "world/facts.html#rows", _rows(access, [id]))


@require_POST
@pair_page
def make(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    """The form as it stands, until it is confirmed."""
    memory, asked = lookup.memory(access, ref), valid(FactForm, without_blanks(request.POST))
    for picked in *asked.get("add_entities", ()), *asked.get("new_entities", ()):
        asked["offered"].append(picked)
        asked["subject" if asked["subject"] is None else "object"] = picked
    said = _said(asked)
    if is_confirmed(request):
        if not said:
            raise Invalid(_("Choose who it is about, the relation, and what it leads to."))
        return finish(request, access, make_fact(access, ref, said, asked["lasting"]))
    context: dict[str, Any] = {
        "memory": memory,
        "asked": asked,
        "parties": _parties(access, memory, asked["offered"]),
        "relations": RELATIONS.values(),
    }
    try:
        context["proposal"] = said and propose(access, said)
    except Refusal as refusal:
        context["refusal"] = refusal
    return render(request, "world/fact_form.html", context)


def _said(asked: dict[str, Any]) -> Statement | None:
    """The form holds both an object and a value, and shows the one that the relation takes."""
    subject, relation = asked["subject"], RELATIONS.get(asked["relation"])
    if subject is not None and relation:
        if relation.object_type and asked["object"] is not None:
            return Statement(subject, relation.name, object=asked["object"])
        if not relation.object_type and asked["value"]:
            return Statement(subject, relation.name, value=asked["value"])
    return None


def _parties(access: Access, memory: Memory, offered: list[Party]) -> list[tuple[Party, str, str]]:
    """The user, the memory's entities and those that were picked: party, form value and name."""
    ids = [*memory.entity_ids, *(party for party in offered if isinstance(party, int))]
    entities = Entity.objects.of(access).filter(Q(pk__in=ids) | Q(type=Entity.HUMAN), active=True)
    names = dict.fromkeys(party for party in offered if isinstance(party, str))
    return [
        *((entity.pk, str(entity.pk), entity.name) for entity in entities.order_by("name", "pk")),
        *((name, NEW + name, name) for name in names),
    ]


def _rows(access: Access, ids: Collection[int]) -> dict[str, Any]:
    chips, base = Chips(access), access.url("memories")
    rows = [
        {
            "review": found,
            "fact": found.fact,
            "url": f"{base}{FACTS.name}:{found.fact.pk}/",
            "chips": [chips.entity(party) for party in (found.subject, found.object) if party],
            "decide_url": access.url("fact-decide", found.fact.pk),
            "day": day_label(localdate(found.fact.written_at)),
            "by_curator": found.fact.origin == review.BY_CURATOR,
        }
        for found in review.reviewed(access, ids)
    ]
    return {"rows": rows, "may": access.can_write}


urlpatterns = [
    path("", fact_list, name="facts"),
    path("<int:id>/decide/", decide, name="fact-decide"),
    path("from/<str:ref>/", make, name="fact-make"),
]
