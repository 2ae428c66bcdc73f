from typing import Any

from django.utils.timezone import now
from drf_spectacular.contrib.knox_auth_token import KnoxTokenScheme
from knox import auth
from knox.crypto import hash_token
from knox.models import AuthToken


class TokenAuthentication(auth.TokenAuthentication):  # type: ignore[misc]
    """Spares a live token knox's search for the account's expired ones."""

    def authenticate_credentials(self, token: bytes) -> Any:
        text = token.decode(errors="replace")
        live = AuthToken.objects.select_related("user").filter(expiry__gt=now())
        for found in live.filter(digest=hash_token(text)):
            return self.validate_user(found)
        return super().authenticate_credentials(text.encode())


class _Scheme(KnoxTokenScheme):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication  # type: ignore[assignment]
