"""An entity's dialogs and panels, and the lists of duplicates and of retired entities."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from memory.entities import editing, inputs
from memory.entities.dialogs import ask, dismiss, finish, is_confirmed, page_of
from memory.entities.duplicates import duplicates, mark_distinct
from memory.entities.graph import graph
from memory.entities.merging import merge_entities, preview_merge
from memory.entities.naming import create_entity
from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.stores.models import Alias, Entity, EntityType, Fact
from memory.ui.rows import Chips
from memory.world.inputs import ids
from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch
from novaberg_admin.web.inputs import Id, OldInput, valid
from novaberg_admin.web.pages import announce, pair_page

MOST_HINTS = 5
shows_and_takes_a_form = require_http_methods(["GET", "HEAD", "POST"])


class MergeForm(OldInput):
    entities = ids(allow_empty=False)
    add_entities = ids(default=list)
    target = Id(required=False)
    keep_facts = ids(default=list)


class Card(NamedTuple):
    """What tells two entities of a name apart."""

    entity: Entity
    chip: SafeString
    memories: int


@shows_and_takes_a_form
@pair_page
def new(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method != "POST":
        return _form(request, Entity(type=EntityType.PERSON))
    done = create_entity(access, **valid(inputs.NewEntityInput, request.POST))
    return finish(request, access, done, then=access.url("entity", done.value))


@shows_and_takes_a_form
@pair_page
def edit(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    if request.method != "POST":
        return _form(request, *editing.stored_entities(access, [id]))
    # A field that was left alone must not overwrite what has been stored since the form opened.
    typed = {k: v for k, v in request.POST.dict().items() if v != request.POST.get(f"was_{k}")}
    return finish(
        request, access, editing.edit_entity(access, id, **valid(inputs.EntityInput, typed))
    )


@shows_and_takes_a_form
@pair_page
def names(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    """The entity's aliases, its likely duplicates, and where it went if it was merged."""
    if request.method == "POST":
        removed = request.POST.get("remove")
        write = editing.remove_alias if removed else editing.add_alias
        asked = valid(inputs.NameInput, {"name": removed or request.POST.get("name")})
        announce(request, access, write(access, id, asked["name"]))
    [entity] = editing.stored_entities(access, [id])
    merges = Alias.objects.of(access).filter(merged_from_id=id, active=True)
    alike = [pk for pair in duplicates(access) if id in pair.ids for pk in pair.ids if pk != id]
    entities, chips = Entity.objects.of(access), Chips(access)
    context = {
        "entity": entity,
        "aliases": editing.other_names(access, [entity])[id],
        "heirs": map(chips.entity, entities.filter(pk__in=merges.values("entity_id"))),
        "alike": [(e.pk, chips.entity(e)) for e in entities.filter(pk__in=alike[:MOST_HINTS])],
        "may": access.can_write_shared and entity.active,
    }
    return render(request, "world/names.html", context)


@require_safe
@pair_page
def graph_panel(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    [entity] = editing.stored_entities(access, [id])
    return render(request, "world/graph.html", {"entity": entity, "graph": graph(access, entity)})


@require_POST
@pair_page
def merge(request: HttpRequest, access: Access) -> HttpResponse:
    data = request.POST.copy()
    # Each collision is a group of radio buttons, and so has a name of its own.
    data.setlist("keep_facts", [request.POST.get(k, "") for k in data if k.startswith("keep-")])
    asked = valid(MergeForm, data)
    cards = _cards(access, [*asked["entities"], *asked["add_entities"]])
    target = max(cards, key=lambda pk: _standing(cards[pk]))
    if not asked["add_entities"]:
        target = asked.get("target", target)
    arguments = access, target, [pk for pk in cards if pk != target], asked["keep_facts"]
    if is_confirmed(request):
        then = access.url("entity", target) if "follow" in data else ""
        return finish(request, access, merge_entities(*arguments), then)
    previewed, collisions = preview_merge(*arguments) if len(cards) > 1 else (None, [])
    context = {"cards": cards.values(), "target": target, "collisions": collisions}
    among = Fact.objects.of(access).filter(active=True, subject_id__in=cards, object_id__in=cards)
    context["between"] = among.exclude(subject_id=F("object_id")).first()
    return ask(request, "merge_entities", previewed, kept=asked["keep_facts"], **context)


@require_POST
@pair_page
def retype(request: HttpRequest, access: Access) -> HttpResponse:
    asked = valid(inputs.TypeInput, request.POST)
    arguments = access, asked["entities"], asked["type"]
    if is_confirmed(request):
        return finish(request, access, editing.set_type(*arguments))
    previewed = editing.set_type.preview(*arguments)
    cards = _cards(access, asked["entities"]).values()
    return ask(request, "retype", previewed, cards=cards, type=EntityType(asked["type"].lower()))


@require_POST
@pair_page
def retire(request: HttpRequest, access: Access) -> HttpResponse:
    chosen = valid(inputs.EntitiesInput, request.POST)["entities"]
    if is_confirmed(request):
        return finish(request, access, editing.retire_entities(access, chosen))
    previewed = editing.retire_entities.preview(access, chosen)
    return ask(request, "retire_entities", previewed, cards=_cards(access, chosen).values())


@require_POST
@pair_page
def restore(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    return finish(request, access, editing.restore_entity(access, id))


@require_POST
@pair_page
def distinct(request: HttpRequest, access: Access) -> HttpResponse:
    pair = valid(inputs.DistinctInput, request.POST)["entities"]
    return dismiss(request, access, mark_distinct(access, *pair))


@require_safe
@pair_page
def duplicate_list(request: HttpRequest, access: Access) -> HttpResponse:
    page = page_of(request, duplicates(access))
    cards = _cards(access, [pk for pair in page for pk in pair.ids]) if page else {}
    pairs = [([cards[pk] for pk in pair.ids], pair.reason.label) for pair in page]
    context = {"page": page, "pairs": pairs, "may": access.can_write_shared}
    return render(request, "world/duplicates.html", context)


@require_safe
@pair_page
def retired_list(request: HttpRequest, access: Access) -> HttpResponse:
    retired = Entity.objects.of(access).filter(active=False).order_by("-invalid_at", "-pk")
    page, chips = page_of(request, retired, 120), Chips(access)
    context = {"page": page, "items": [(chips.entity(entity), entity) for entity in page]}
    return render(request, "world/retired.html", context)


def _form(request: HttpRequest, entity: Entity) -> HttpResponse:
    types: dict[str, Any] = {} if entity.type == Entity.HUMAN else dict(EntityType.choices)
    context = {"entity": entity, "types": types | {entity.type: entity.type_label}}
    return render(request, "world/entity_form.html", context)


def _cards(access: Access, entity_ids: Collection[int]) -> dict[int, Card]:
    entities = editing.stored_entities(access, entity_ids)
    counts, chips = _memory_counts(access, entity_ids), Chips(access)
    return {e.pk: Card(e, chips.entity(e), counts[e.pk]) for e in entities}


def _memory_counts(access: Access, entity_ids: Collection[int]) -> Counter[int]:
    """Far quicker than counting all entities again after each merge."""
    bound = "entity_ids && %(ids)s::int[]"
    selection = Selection(access, Filters(), lambda carrier: bound, {"ids": list(entity_ids)})
    if not (rows := selection.rows("entity_ids")):
        return Counter()
    sql = f"SELECT e, count(*) FROM ({rows}) m, LATERAL (SELECT DISTINCT unnest(entity_ids) e) u"
    return Counter(dict(fetch(f"{sql} GROUP BY e", selection.params)))


def _standing(card: Card) -> tuple[bool, int]:
    return card.entity.type == Entity.HUMAN, card.memories
