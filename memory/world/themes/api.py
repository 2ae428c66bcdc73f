from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.query.facets import facets
from memory.query.filters import Filters
from memory.world.inputs import SearchPaging, by_position
from memory.world.themes.clusters import clusters, keep_apart
from memory.world.themes.inputs import ThemeMergeInput, ThemesInput
from memory.world.themes.merging import merge_themes, remove_themes
from novaberg_admin.language.folding import fold
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, listed, written
from novaberg_admin.web.inputs import OldIdPaging, valid


class ThemeSerializer(serializers.Serializer[None]):
    name = serializers.CharField()
    count = serializers.IntegerField(help_text="Active memories.")


class ClusterSerializer(serializers.Serializer[None]):
    themes = ThemeSerializer(many=True)


class MergedThemeSerializer(WrittenSerializer):
    target = serializers.CharField(help_text="As it is stored.")


class Themes(PairAPI):
    @extend_schema(parameters=[SearchPaging], responses=list_of(ThemeSerializer))
    def get(self, request: Request) -> Response:
        """The pair's themes, the most used first."""
        asked = valid(SearchPaging, request.query_params)
        counts = facets(self.access, Filters()).themes
        themes = sorted(counts.items(), key=lambda theme: (-theme[1], theme[0]))
        if typed := fold(asked["q"]):
            themes = [(name, number) for name, number in themes if typed in fold(name)]
        page, cursor = by_position(themes, asked)
        return listed(request, [{"name": name, "count": n} for name, n in page], cursor)


class Merge(PairAPI):
    @extend_schema(request=ThemeMergeInput, responses=MergedThemeSerializer)
    def post(self, request: Request) -> Response:
        """Replace the sources by the target in all of the pair's stores. A new target renames."""
        asked = valid(ThemeMergeInput, request.data)
        run = merge_themes.preview if asked["dry_run"] else merge_themes
        done = run(self.access, asked["sources"], asked["target"])
        return written(done, target=done.value)


class Remove(PairAPI):
    @extend_schema(request=ThemesInput, responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Take themes off all of the pair's memories."""
        asked = valid(ThemesInput, request.data)
        run = remove_themes.preview if asked["dry_run"] else remove_themes
        return written(run(self.access, asked["themes"]))


class Clusters(PairAPI):
    @extend_schema(parameters=[OldIdPaging], responses=list_of(ClusterSerializer))
    def get(self, request: Request) -> Response:
        """Groups of near-duplicate themes, the most used first."""
        page, cursor = by_position(clusters(self.access), valid(OldIdPaging, request.query_params))
        results = [{"themes": [{"name": name, "count": n} for name, n in group]} for group in page]
        return listed(request, results, cursor)


class Distinct(PairAPI):
    @extend_schema(request=ThemesInput, responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Stop offering these themes as a cluster."""
        asked = valid(ThemesInput, request.data)
        run = keep_apart.preview if asked["dry_run"] else keep_apart
        return written(run(self.access, asked["themes"]))


urlpatterns = [
    path("", Themes.as_view(), name="api-themes"),
    path("merge/", Merge.as_view(), name="api-themes-merge"),
    path("remove/", Remove.as_view(), name="api-themes-remove"),
    path("clusters/", Clusters.as_view(), name="api-theme-clusters"),
    path("distinct/", Distinct.as_view(), name="api-themes-distinct"),
]
