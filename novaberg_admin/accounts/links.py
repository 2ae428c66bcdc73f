"""One-time links. Any sign-in of the account, and any new password, ends all its earlier links."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.urls import reverse
from sesame.backends import SesameBackendMixin
from sesame.utils import get_token

MINUTES = 15
INVITATION_HOURS = 24
SIGN_IN, INVITATION = "sign-in", "invitation"
LIFETIMES = {SIGN_IN: timedelta(minutes=MINUTES), INVITATION: timedelta(hours=INVITATION_HOURS)}


def sign_in_path(account: User, kind: str = SIGN_IN) -> str:
    # The token is in the query, because paths are logged.
    query = {"token": get_token(account, scope=kind)}
    # With only these URLs, a command needn't import every view.
    return reverse(f"link-{kind}", "novaberg_admin.accounts.urls", query=query)


def account_of(token: str, kind: str) -> User | None:
    """The account that the link is good for. It stays locked, so only one request can use it."""
    account: User | None = _Checker().authenticate(None, token, kind, LIFETIMES[kind])
    return account


class _Checker(SesameBackendMixin):  # type: ignore[misc]
    def get_user(self, pk: int) -> User | None:
        return User.objects.select_for_update().filter(pk=pk, is_active=True).first()
