"""A superuser's page for inviting people and granting them pairs."""

import json
from typing import Annotated, Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from rest_framework import serializers

from novaberg_admin.access.models import Grant, Role
from novaberg_admin.access.pairs import Pair
from novaberg_admin.accounts import links, people
from novaberg_admin.accounts.sign_in import page
from novaberg_admin.errors import Forbidden, Invalid
from novaberg_admin.web.inputs import Id, Input


class Step(Input):
    """An account, or the name of a new one, and what to do with it."""

    account: Annotated[int | None, Id()] = None
    name: Annotated[str, serializers.CharField()] = ""
    pair: Annotated[str, serializers.CharField()] = ""
    role: Annotated[Role, serializers.ChoiceField(Role.choices)] = Role.VIEWER
    revoke: Annotated[int | None, Id()] = None
    invite: Annotated[bool, serializers.BooleanField()] = False


@page
@login_required
def everyone(request: HttpRequest) -> HttpResponse:
    if not people.is_superuser(request.user):
        raise Forbidden(_("Only a superuser manages accounts."))
    pairs = {json.dumps(pair): pair for pair in people.grantable_pairs()}
    context: dict[str, Any] = {"pairs": pairs, "roles": Role.choices}
    if request.method == "POST":
        step = Step.read(request.POST)
        account = _take(step, pairs)
        if step.invite:
            path = links.sign_in_path(account, links.INVITATION)
            link = request.build_absolute_uri(settings.PUBLIC_URL + path)
            context |= {"invited": account, "link": link, "hours": links.INVITATION_HOURS}
        messages.success(request, _("Saved the account “%(name)s”.") % {"name": account})
    context["accounts"] = User.objects.prefetch_related("grants").order_by("username")
    return render(request, "accounts/people.html", context)


@transaction.atomic
def _take(step: Step, pairs: dict[str, Pair]) -> User:
    if step.account is None:
        account = people.create(step.name)
    else:
        account = get_object_or_404(User, pk=step.account)
    if step.revoke is not None:
        Grant.objects.filter(account=account, pk=step.revoke).delete()
    if step.pair:
        if step.pair not in pairs:
            raise Invalid(_("Choose one of the listed pairs."), field="pair")
        people.grant(account, pairs[step.pair], step.role)
    return account
