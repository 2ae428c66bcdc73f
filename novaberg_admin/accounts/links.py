"""One-time links. A sign-in, a new password or a new invitation ends all earlier ones."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.urls import reverse
from sesame.backends import SesameBackendMixin
from sesame.utils import get_token

from novaberg_admin.accounts.models import Invitation

MINUTES = 15
INVITATION_HOURS = 24
SIGN_IN, INVITATION = "sign-in", "invitation"
LIFETIMES = {SIGN_IN: timedelta(minutes=MINUTES), INVITATION: timedelta(hours=INVITATION_HOURS)}


def sign_in_path(account: User, kind: str = SIGN_IN) -> str:
    if kind == INVITATION:
        Invitation.objects.filter(account=account).delete()
        Invitation.objects.create(account=account)
    # The token is in the query, because paths are logged.
    stamp = _stamp(account)
    query = {"token": f"{get_token(account, scope=kind + stamp)}.{stamp}".rstrip(".")}
    # With only these URLs, a command needn't import every view.
    return reverse(f"link-{kind}", "novaberg_admin.accounts.urls", query=query)


def account_of(token: str, kind: str) -> User | None:
    """The account that the link is good for. It stays locked, so only one request can use it."""
    token, _dot, stamp = token.partition(".")
    account: User | None = _Checker().authenticate(None, token, kind + stamp, LIFETIMES[kind])
    return account if account and stamp == _stamp(account) else None


def _stamp(account: User) -> str:
    latest = Invitation.objects.filter(account=account).first()
    return str(latest.pk) if latest else ""


class _Checker(SesameBackendMixin):  # type: ignore[misc]
    def get_user(self, pk: int) -> User | None:
        return User.objects.select_for_update().filter(pk=pk, is_active=True).first()
