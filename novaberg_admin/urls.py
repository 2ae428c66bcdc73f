from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path, register_converter
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView

from novaberg_admin.access import api as pairs_api
from novaberg_admin.accounts.admin import site
from novaberg_admin.web import frame
from novaberg_admin.web.converters import NameConverter

register_converter(NameConverter, "name")
PAIR = "<name:user_id>/<name:character_id>/"


def _of_features(module: str) -> list[URLPattern]:
    names = [f"{feature}.{module}" for feature in settings.FEATURES]
    return [each for name in names if find_spec(name) for each in import_module(name).urlpatterns]


def _joined(calls: list[URLPattern]) -> Iterator[URLPattern]:
    """Features may answer different methods on one path. Their views become one."""
    by_route: dict[str, list[Any]] = defaultdict(list)
    for call in calls:
        by_route[str(call.pattern)].append(call)
    for route, (first, *others) in by_route.items():
        if others:
            views = tuple(call.callback.view_class for call in (first, *others))
            view: Any = type(views[0].__name__, views, {})
            yield path(route, view.as_view(), name=first.name)
        else:
            yield first


pages: list[URLPattern | URLResolver] = [
    path("counts/", frame.counts, name="counts"),
    path("switcher/", frame.switcher, name="switcher"),
    *_of_features("urls"),
]
calls: list[URLPattern | URLResolver] = [
    path("", pairs_api.OnePair.as_view(), name="api-pair"),
    *_joined(_of_features("api")),
]

urlpatterns = [
    path(f"p/{PAIR}", include(pages)),
    path(f"api/v1/pairs/{PAIR}", include(calls)),
    path("api/v1/pairs/", pairs_api.Pairs.as_view(), name="api-pairs"),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/v1/docs/", frame.api_browser, name="api-docs"),
    path("", include("novaberg_admin.accounts.urls")),
    path("admin/", site.urls),
    path("", frame.home, name="home"),
    path("healthz", frame.healthz, name="healthz"),
    path("language/", set_language, name="set_language"),
]

handler404 = frame.not_found
handler500 = frame.server_error
