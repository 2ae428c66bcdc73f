from typing import Annotated

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe
from rest_framework.serializers import CharField

from memory.entities.confirming import ask, dismiss, finish, is_confirmed
from memory.stores.vocabulary import vocabulary
from memory.ui.rows import Chips
from memory.world.actions.themes import keep_apart, merge_themes, remove_themes
from memory.world.serializers.themes import Themes, ThemesInput
from memory.world.themes.clusters import clusters
from novaberg_admin.access.grants import Access
from novaberg_admin.language.folding import match_key
from novaberg_admin.web.inputs import Input
from novaberg_admin.web.pages import pair_page
from novaberg_admin.web.paging import Paging, page_of_list


class MergeForm(Input):
    themes: Themes
    target: Annotated[str | None, CharField(allow_blank=True)] = None
    picked: Annotated[str | None, CharField(), "add_themes"] = None


class ClusterForm(Input):
    members: Themes


@require_safe
@pair_page
def rename(request: HttpRequest, access: Access) -> HttpResponse:
    theme = ThemesInput.read(request.GET).themes[0]
    return render(request, "world/theme_form.html", {"theme": theme})


@require_POST
@pair_page
def merge(request: HttpRequest, access: Access) -> HttpResponse:
    """The name that stays is typed, picked or one of the themes; unless given, it is the first."""
    asked = MergeForm.read(request.POST)
    themes, target = list(asked.themes), asked.picked or asked.target
    if target is None:
        if len(themes) == 1:
            return ask(request, "world/merge_themes.html", None, themes=themes)
        target = themes[0]
    # A theme that exists joins the others, so that it is merged whichever name is chosen next.
    known = vocabulary(access).get(match_key(target))
    if known and known.uses and match_key(target) not in map(match_key, themes):
        target = known.name
        themes.append(target)
    sources = [theme for theme in themes if theme != target] or themes
    if is_confirmed(request):
        done = merge_themes(access, sources, target)
        return finish(request, access, done, access.url("memories", query={"theme": done.value}))
    previewed = merge_themes.preview(access, sources, target)
    context = {"themes": themes, "target": target, "stored": previewed.value}
    return ask(request, "world/merge_themes.html", previewed, **context)


@require_POST
@pair_page
def remove(request: HttpRequest, access: Access) -> HttpResponse:
    themes = ThemesInput.read(request.POST).themes
    if is_confirmed(request):
        return finish(request, access, remove_themes(access, themes), then=access.url("themes"))
    previewed = remove_themes.preview(access, themes)
    return ask(request, "world/remove_themes.html", previewed, themes=themes)


@require_POST
@pair_page
def distinct(request: HttpRequest, access: Access) -> HttpResponse:
    return dismiss(request, access, keep_apart(access, ClusterForm.read(request.POST).members))


@require_safe
@pair_page
def cluster_list(request: HttpRequest, access: Access) -> HttpResponse:
    page = page_of_list(clusters(access), Paging.read(request.GET), lambda cluster: cluster.place)
    chips = Chips(access)
    shown = ([(theme, chips.theme(theme.name)) for theme in each.themes] for each in page.items)
    return render(request, "world/clusters.html", {"page": page.showing(shown)})
