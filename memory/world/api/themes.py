from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.entities.serializers import Search
from memory.query.facets import facet
from memory.query.filters import Filters
from memory.world.actions.themes import keep_apart, merge_themes, remove_themes
from memory.world.serializers.themes import (
    ClusterSerializer,
    MergedThemeSerializer,
    ThemeMergeInput,
    ThemeSerializer,
    ThemesInput,
)
from memory.world.themes.clusters import Used, clusters
from novaberg_admin.language.folding import fold
from novaberg_admin.web.api import PairAPI, WrittenSerializer, list_of, paged, written
from novaberg_admin.web.paging import Paging, page_of_list


class Themes(PairAPI):
    @extend_schema(parameters=[Search.schema()], responses=list_of(ThemeSerializer))
    def get(self, request: Request) -> Response:
        """The pair's themes, the most used first."""
        asked = Search.read(request.query_params)
        themes = [Used(*counted) for counted in facet(self.access, Filters(), "themes").items()]
        if typed := fold(asked.q):
            themes = [theme for theme in themes if typed in fold(theme.name)]
        return paged(request, page_of_list(themes, asked, lambda each: each.place), ThemeSerializer)


class Merge(PairAPI):
    @extend_schema(request=ThemeMergeInput.schema(), responses=MergedThemeSerializer)
    def post(self, request: Request) -> Response:
        """Replace the sources by the target in all of the pair's stores. A new target renames."""
        asked = ThemeMergeInput.read(request.data)
        run = merge_themes.preview if asked.dry_run else merge_themes
        done = run(self.access, asked.sources, asked.target)
        return written(done, target=done.value)


class Remove(PairAPI):
    @extend_schema(request=ThemesInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Take themes off all of the pair's memories."""
        asked = ThemesInput.read(request.data)
        run = remove_themes.preview if asked.dry_run else remove_themes
        return written(run(self.access, asked.themes))


class Clusters(PairAPI):
    @extend_schema(parameters=[Paging.schema()], responses=list_of(ClusterSerializer))
    def get(self, request: Request) -> Response:
        """Groups of near-duplicate themes, the most used first."""
        paging = Paging.read(request.query_params)
        page = page_of_list(clusters(self.access), paging, lambda cluster: cluster.place)
        return paged(request, page, ClusterSerializer)


class Distinct(PairAPI):
    @extend_schema(request=ThemesInput.schema(), responses=WrittenSerializer)
    def post(self, request: Request) -> Response:
        """Stop offering these themes as a cluster."""
        asked = ThemesInput.read(request.data)
        run = keep_apart.preview if asked.dry_run else keep_apart
        return written(run(self.access, asked.themes))
