"""The forms and previews that change entities."""

from typing import Annotated

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST

from memory.entities import actions
from memory.entities.cards import cards
from memory.entities.confirming import ask, dismiss, finish, is_confirmed
from memory.entities.finding import one_entity
from memory.entities.rules import checked_type, require_shared
from memory.entities.serializers import (
    DistinctInput,
    EntitiesInput,
    EntityInput,
    Ids,
    NewEntityInput,
    Selected,
    TypeInput,
)
from memory.stores.models import Entity, EntityType, Fact
from novaberg_admin.access.grants import Access
from novaberg_admin.web.inputs import Id, Input
from novaberg_admin.web.pages import pair_page

shows_and_takes_a_form = require_http_methods(["GET", "HEAD", "POST"])


class MergeForm(Input):
    entities: Selected
    add_entities: Ids = ()
    target: Annotated[int | None, Id()] = None
    keep_facts: Ids = ()


@shows_and_takes_a_form
@pair_page
def new(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method != "POST":
        return _form(request, Entity(type=EntityType.PERSON))
    asked = NewEntityInput.read(request.POST)
    done = actions.create_entity(access, asked.name, asked.type, asked.summary)
    return finish(request, access, done, then=access.url("entity", done.value))


@shows_and_takes_a_form
@pair_page
def edit(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    if request.method != "POST":
        return _form(request, one_entity(access, id))
    # A field that was left alone must not overwrite what has been stored since the form opened.
    typed = {k: v for k, v in request.POST.dict().items() if v != request.POST.get(f"was_{k}")}
    asked = EntityInput.read(typed)
    done = actions.edit_entity(access, id, asked.name, asked.type, asked.new_summary)
    return finish(request, access, done)


@shows_and_takes_a_form
@pair_page
def merge(request: HttpRequest, access: Access) -> HttpResponse:
    """A link opens the dialog with `?entities=1&entities=2&target=1`."""
    require_shared(access)
    data = (request.POST or request.GET).copy()
    # Each collision is a group of radio buttons, and so has a name of its own.
    data.setlist("keep_facts", [data.get(name, "") for name in data if name.startswith("keep-")])
    asked = MergeForm.read(data)
    shown = cards(access, [*asked.entities, *asked.add_entities])
    likeliest = max(shown.values(), key=lambda card: card.standing).entity
    target = likeliest.pk if asked.target is None else asked.target
    if asked.add_entities and likeliest.type == Entity.HUMAN:
        target = likeliest.pk
    arguments = access, target, [pk for pk in shown if pk != target], asked.keep_facts
    if is_confirmed(request):
        done = actions.merge_entities(*arguments)
        return finish(request, access, done, then=access.url("entity", target))
    previewed, collisions = actions.preview_merge(*arguments) if len(shown) > 1 else (None, [])
    among = Fact.objects.of(access).filter(active=True, subject_id__in=shown, object_id__in=shown)
    return ask(
        request,
        "entities/merge.html",
        previewed,
        cards=shown.values(),
        target=target,
        collisions=collisions,
        kept=asked.keep_facts,
        between=among.exclude(subject_id=F("object_id")).first(),
    )


@require_POST
@pair_page
def retype(request: HttpRequest, access: Access) -> HttpResponse:
    asked = TypeInput.read(request.POST)
    arguments = access, asked.entities, asked.type
    if is_confirmed(request):
        return finish(request, access, actions.set_type(*arguments))
    previewed, shown = actions.set_type.preview(*arguments), cards(access, asked.entities).values()
    return ask(
        request, "entities/retype.html", previewed, cards=shown, type=checked_type(asked.type)
    )


@require_POST
@pair_page
def retire(request: HttpRequest, access: Access) -> HttpResponse:
    chosen = EntitiesInput.read(request.POST).entities
    if is_confirmed(request):
        return finish(request, access, actions.retire_entities(access, chosen))
    previewed = actions.retire_entities.preview(access, chosen)
    return ask(request, "entities/retire.html", previewed, cards=cards(access, chosen).values())


@require_POST
@pair_page
def restore(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    return finish(request, access, actions.restore_entity(access, id))


@require_POST
@pair_page
def distinct(request: HttpRequest, access: Access) -> HttpResponse:
    pair = DistinctInput.read(request.POST).entities
    return dismiss(request, access, actions.mark_distinct(access, *pair))


def _form(request: HttpRequest, entity: Entity) -> HttpResponse:
    types = {} if entity.type == Entity.HUMAN else dict(EntityType.choices)
    context = {"entity": entity, "types": {**types, entity.type: entity.type_label}}
    return render(request, "entities/form.html", context)
