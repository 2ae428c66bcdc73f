"""Signing in, by password or by link, and setting a password."""

from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from novaberg_admin.accounts import links, people

BY_LINK = "signed_in_by_link"
page = require_http_methods(["GET", "HEAD", "POST"])


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        """A name is taken in any case, so it is accepted, and locked out, in any case."""
        typed: str = self.cleaned_data["username"]
        account = people.find(typed)
        return account.get_username() if account else typed.lower()


@page
@transaction.atomic
def follow_link(request: HttpRequest, kind: str) -> HttpResponse:
    """Only a person uses a link up, never a messenger's preview or a browser's prefetch."""
    account = links.account_of(request.GET.get("token", ""), kind)
    if not account:
        context = {"minutes": links.MINUTES, "hours": links.INVITATION_HOURS}
        return render(request, "accounts/spent.html", context, status=403)
    # Invitations travel by mail, whose scanners act like browsers, so those always ask first.
    is_visit = kind == links.SIGN_IN and request.method == "GET"
    is_visit = is_visit and "Sec-Purpose" not in request.headers
    if is_visit and "opened" not in request.GET:
        # A preview doesn't bring the cookie back.
        request.session.set_test_cookie()
        return redirect(f"{request.get_full_path()}&opened")
    if request.method != "POST" and not (is_visit and request.session.test_cookie_worked()):
        return render(request, "accounts/link.html", {"account": account})
    auth.login(request, account, settings.AUTHENTICATION_BACKENDS[-1])
    request.session[BY_LINK] = True
    needs_password = kind == links.INVITATION or not account.has_usable_password()
    return redirect("password" if needs_password else "home")


def locked_out(request: HttpRequest, *details: Any) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    return render(request, "accounts/locked.html", {"minutes": minutes}, status=429)


@page
@login_required
def password(request: HttpRequest) -> HttpResponse:
    """Who came by a link has no password, or has forgotten it, so isn't asked for the old one."""
    account: Any = request.user
    is_first = not account.has_usable_password()
    by_link = request.session.get(BY_LINK)
    form_class = SetPasswordForm if is_first or by_link else PasswordChangeForm
    form = form_class(account, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(
            request, "accounts/password.html", {"form": form, "is_asked": is_first or by_link}
        )
    auth.update_session_auth_hash(request, form.save())
    request.session.pop(BY_LINK, None)
    messages.success(request, _("Your password is set."))
    return redirect("home")
