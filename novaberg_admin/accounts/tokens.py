"""Each account's own API tokens."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from knox.models import AuthToken

from novaberg_admin.accounts import people
from novaberg_admin.accounts.sign_in import page
from novaberg_admin.text import checked_name


@page
@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    account: Any = request.user
    own, created = AuthToken.objects.filter(user=account), None
    if "revoke" in request.POST:
        own.filter(token_key=checked_name(request.POST["revoke"], "revoke", 100)).delete()
    elif "create" in request.POST:
        created = people.new_token(account)
    context = {"tokens": own.order_by("-created"), "created": created}
    return render(request, "accounts/tokens.html", context)
