from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from rest_framework import serializers

from memory.entities.dialogs import ask, dismiss, finish, is_confirmed, page_of
from memory.stores.vocabulary import vocabulary
from memory.ui.rows import Chips
from memory.world.inputs import themes
from memory.world.themes.clusters import clusters, keep_apart
from memory.world.themes.inputs import ThemesInput
from memory.world.themes.merging import merge_themes, remove_themes
from novaberg_admin.access.grants import Access
from novaberg_admin.language.folding import match_key
from novaberg_admin.web.inputs import OldInput, valid
from novaberg_admin.web.pages import pair_page

MOST_MEMBERS = 30


class MergeForm(OldInput):
    themes = themes()
    target = serializers.CharField(required=False)
    add_themes = serializers.CharField(required=False)


@require_safe
@pair_page
def rename(request: HttpRequest, access: Access) -> HttpResponse:
    [theme, *_others] = valid(ThemesInput, request.GET)["themes"]
    return render(request, "world/theme_form.html", {"theme": theme})


@require_POST
@pair_page
def merge(request: HttpRequest, access: Access) -> HttpResponse:
    """The target is typed, picked or one of the themes. Unless it is given, it is the first."""
    asked = valid(MergeForm, request.POST)
    chosen = asked["themes"]
    target = asked.get("add_themes") or asked.get("target") or chosen[0]
    if len(chosen) == 1 and asked.keys() == {"themes"}:
        return ask(request, "merge_themes", None, themes=chosen)
    sources = [theme for theme in chosen if theme != target] or chosen
    if is_confirmed(request):
        done = merge_themes(access, sources, target)
        then = access.url("memories", query={"theme": done.value})
        return finish(request, access, done, then if "follow" in request.POST else "")
    previewed = merge_themes.preview(access, sources, target)
    known = vocabulary(access).get(match_key(target))
    joins = len(chosen) > 1 or bool(
        known and known.uses and match_key(target) != match_key(chosen[0])
    )
    context = {"themes": chosen, "target": target, "stored": previewed.value, "joins": joins}
    return ask(request, "merge_themes", previewed, **context)


@require_POST
@pair_page
def remove(request: HttpRequest, access: Access) -> HttpResponse:
    chosen = valid(ThemesInput, request.POST)["themes"]
    if is_confirmed(request):
        then = access.url("themes") if "follow" in request.POST else ""
        return finish(request, access, remove_themes(access, chosen), then)
    return ask(request, "remove_themes", remove_themes.preview(access, chosen), themes=chosen)


@require_POST
@pair_page
def distinct(request: HttpRequest, access: Access) -> HttpResponse:
    chosen = valid(ThemesInput, {"themes": request.POST.getlist("members")})["themes"]
    return dismiss(request, access, keep_apart(access, chosen))


@require_safe
@pair_page
def cluster_list(request: HttpRequest, access: Access) -> HttpResponse:
    page, chips = page_of(request, clusters(access)), Chips(access)
    shown = [[(name, chips.theme(name), n) for name, n in group[:MOST_MEMBERS]] for group in page]
    context = {"page": page, "clusters": shown, "may": access.can_write}
    return render(request, "world/clusters.html", context)


urlpatterns = [
    path("rename/", rename, name="theme-rename"),
    path("merge/", merge, name="themes-merge"),
    path("remove/", remove, name="themes-remove"),
    path("distinct/", distinct, name="themes-distinct"),
    path("clusters/", cluster_list, name="theme-clusters"),
]
