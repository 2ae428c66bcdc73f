"""Django's admin, for superusers: accounts, grants and tokens, and Novaberg's tables to read."""

from collections.abc import Callable
from typing import Any

from axes.admin import AccessAttemptAdmin
from axes.models import AccessAttempt
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from knox.models import AuthToken

from novaberg_admin.access.models import Grant
from novaberg_admin.accounts.people import is_superuser
from novaberg_admin.errors import Forbidden
from novaberg_admin.mirror import Mirror, mirrors
from novaberg_admin.text import shortened

CELL_LENGTH = 80
HEADINGS = {
    "auth": _("People"),
    "axes": _("Failed sign-ins"),
    "knox": _("API tokens"),
    "novaberg_admin": _("Grants"),
    "stores": _("Novaberg’s tables"),
    "timeline": _("Timeline"),
}
NAMES = {AuthToken: (_("API token"), _("API tokens")), Grant: (_("grant"), _("Grants"))}
UNTRANSLATED_IN_DJANGO = [
    _("After you’ve created a user, you’ll be able to edit more user options."),
    _("Set password: %s"),
    _("This action will <strong>enable</strong> password-based authentication for this user."),
    _("Enable password-based authentication"),
]
"""Naming them puts them into our catalogue."""


class Site(admin.AdminSite):
    site_header = site_title = "Novaberg Admin"
    index_title = _("Tables")
    enable_nav_sidebar = False

    def has_permission(self, request: HttpRequest) -> bool:
        return is_superuser(request.user)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.user.is_authenticated:
            raise Forbidden(_("Only a superuser manages accounts."))
        return redirect_to_login(request.GET.get("next", reverse("admin:index")))


for label, heading in HEADINGS.items():
    apps.get_app_config(label).verbose_name = heading
for named, (singular, plural) in NAMES.items():
    named._meta.verbose_name, named._meta.verbose_name_plural = singular, plural

site = Site()
site.register(AccessAttempt, AccessAttemptAdmin)


@admin.register(User, site=site)
class AccountAdmin(UserAdmin[User]):
    fieldsets = [(None, {"fields": ["username", "password", "is_active", "is_superuser"]})]
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]})]
    list_display = ["username", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]


@admin.register(Grant, site=site)
class GrantAdmin(admin.ModelAdmin[Grant]):
    list_display = ["account", "user_id", "character_id", "role"]


@admin.register(AuthToken, site=site)
class TokenAdmin(admin.ModelAdmin[Any]):
    """To see and revoke. Only its owner creates a token, and only its owner ever sees it."""

    list_display = ["token_key", "user", "created", "expiry"]
    readonly_fields = ["token_key", "user", "created"]
    exclude = ["digest"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


class MirrorAdmin(admin.ModelAdmin[Mirror]):
    """A table as Novaberg has it now, by its own column names, without embeddings."""

    actions = None
    list_per_page = 50
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Mirror]:
        return super().get_queryset(request).only(*self._shown())

    def get_list_display(self, request: HttpRequest) -> Any:
        return [self._column(name, CELL_LENGTH) for name in self._shown()]

    def get_readonly_fields(self, request: HttpRequest, obj: Mirror | None = None) -> Any:
        return [self._column(name, None) for name in self._shown()]

    def get_form(self, request: HttpRequest, *args: Any, **options: Any) -> Any:
        options["fields"] = []
        return super().get_form(request, *args, **options)

    def has_view_permission(self, request: HttpRequest, obj: Mirror | None = None) -> bool:
        return self.model.installed()

    def has_add_permission(self, request: HttpRequest, obj: Mirror | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def _shown(self) -> list[str]:
        model = self.model
        return [n for n in model.fields() if model.has(n) and n not in model.heavy_fields]

    def _column(self, name: str, length: int | None) -> Callable[[Mirror], str | None]:
        def cell(row: Mirror) -> str | None:
            if (value := getattr(row, name)) is None:
                return None
            return shortened(str(value), length) if length else str(value)

        cell.__name__ = name
        return admin.display(cell, ordering=name, description=self.model.fields()[name].column)


site.register(mirrors(), MirrorAdmin)
