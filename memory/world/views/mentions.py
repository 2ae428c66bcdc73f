"""Binding the memories that name an entity, and forgetting a person."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe
from rest_framework.serializers import CharField

from memory.binding.actions import Binding, bind
from memory.binding.serializers import RefList
from memory.entities.confirming import finish, is_confirmed
from memory.ui.rows import Row, rows
from memory.world.actions.forgetting import forget
from memory.world.mentions import Mentions
from memory.world.traces import Trace, remains
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.entries import labelled
from novaberg_admin.web.inputs import Input
from novaberg_admin.web.pages import announce, pair_page
from novaberg_admin.web.paging import Paging

PER_PAGE = 1000


class Ticks(Input):
    refs: Annotated[Sequence[str], RefList()] = ()
    shown: Annotated[str, CharField(allow_blank=True)] = ""

    @property
    def unticked(self) -> set[str]:
        return set(self.shown.split()) - set(self.refs)


class Group(NamedTuple):
    character_id: str
    store: str
    can_go: bool
    rows: list[Row]


@require_safe
@pair_page
def count(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    mentions = Mentions.of(access, id)
    context = {"entity": mentions.entity, "total": mentions.unlinked(access).count()}
    return render(request, "world/mention_count.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def unlinked(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    """The list is the preview: what stays ticked is bound."""
    mentions = Mentions.of(access, id)
    if request.method == "POST":
        done = bind(access, Ticks.read(request.POST).refs, Binding(add_entities=[id]))
        return finish(request, access, done)
    selection = mentions.unlinked(access)
    page = selection.paged(replace(Paging.read(request.GET), limit=PER_PAGE))
    shown = page.showing(rows(access, page.items, [mentions.exact]))
    context = {"mentions": mentions, "total": selection.count(), "page": shown}
    return render(request, "world/mentions.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def forgetting(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    """The page, the preview that it posts for, and at last what remains."""
    access.require_write()
    mentions = Mentions.of(access, id)
    if request.method != "POST":
        return render(request, "world/forget.html", {"mentions": mentions})
    if is_confirmed(request):
        done = forget(access, mentions, Ticks.read(request.POST).unticked)
        announce(request, access, done)
        template, groups = "world/forgotten.html", []
    else:
        done = forget.preview(access, mentions)
        template, groups = "world/forget_preview.html", _groups(done.value, mentions)
    left = remains(access, mentions, done.value, len(done.rows))
    context = {
        "mentions": mentions,
        "groups": groups,
        "shown": " ".join(trace.memory.ref for trace in done.value if trace.can_go),
        "retired": sum(trace.goes for trace in done.value),
        "turns": left["turns"],
        "left": labelled(left),
    }
    return render(request, template, context)


def _groups(found: Iterable[Trace], mentions: Mentions) -> list[Group]:
    alike: dict[tuple[bool, str, str], list[Trace]] = defaultdict(list)
    for trace in found:
        alike[not trace.can_go, trace.pair.character_id, trace.memory.store].append(trace)
    groups = []
    for _key, members in sorted(alike.items()):
        first, memories = members[0], [trace.memory for trace in members]
        shown = rows(first.pair, memories, [mentions.exact])
        store = str(first.memory.carrier.label)
        groups.append(Group(first.pair.character_id, store, first.can_go, shown))
    return groups
