from importlib.util import find_spec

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


def _of_features(module: str) -> list[URLResolver]:
    names = [f"{feature}.{module}" for feature in settings.FEATURES]
    return [path("", include(name)) for name in names if find_spec(name)]


pages: list[URLPattern | URLResolver] = [
    path("counts/", frame.counts, name="counts"),
    path("switcher/", frame.switcher, name="switcher"),
    *_of_features("urls"),
]
calls: list[URLPattern | URLResolver] = [
    path("", pairs_api.OnePair.as_view(), name="api-pair"),
    *_of_features("api"),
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
