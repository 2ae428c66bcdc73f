"""Accounts, their grants and their tokens, for pages and commands alike."""

from itertools import chain, count

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from knox.models import AuthToken

from novaberg_admin.access.models import EVERY_CHARACTER, Grant, Role
from novaberg_admin.access.pairs import Pair, known_pairs
from novaberg_admin.database import lock
from novaberg_admin.errors import Invalid, Missing

FIRST_SUPERUSER = "admin"


def find(name: str) -> User | None:
    """In any case. Of names that differ only in that, the one that was typed."""
    name = User.normalize_username(name.strip())
    found = list(User.objects.filter(username__iexact=name))
    return min(found, key=lambda account: account.username != name, default=None)


def active(name: str) -> User:
    if not (account := find(name)):
        raise Missing(f"There is no account “{name}”. Create it with: novaberg-admin adduser NAME")
    if not account.is_active:
        raise Invalid(f"The account “{account}” is disabled.")
    return account


def create(name: str) -> User:
    """An account without a password, whose owner comes in by a link."""
    if find(name):
        raise Invalid(_("There is already an account of that name."), field="name")
    account = User(username=name.strip())
    account.set_unusable_password()
    try:
        account.full_clean()
    except ValidationError as error:
        raise Invalid(error.messages[0], field="name") from None
    account.save()
    return account


def is_superuser(account: object) -> bool:
    return isinstance(account, User) and account.is_superuser


def promote(account: User) -> None:
    account.is_superuser = account.is_staff = True
    account.save(update_fields=["is_superuser", "is_staff"])


@transaction.atomic
def superuser_without_password() -> User | None:
    """The first superuser, made if need be, for as long as none can sign in by password."""
    lock("first superuser")
    superusers = list(User.objects.filter(is_superuser=True, is_active=True).order_by("pk"))
    if any(account.has_usable_password() for account in superusers):
        return None
    if superusers:
        return superusers[0]
    names = (f"{FIRST_SUPERUSER}{suffix}" for suffix in chain([""], count(2)))
    account = create(next(name for name in names if not find(name)))
    promote(account)
    return account


def parse_grant(text: str) -> tuple[Pair, Role]:
    """USER/CHARACTER:ROLE. A user id may itself hold either separator."""
    pair, _colon, role = text.strip().rpartition(":")
    user_id, _slash, character_id = pair.rpartition("/")
    if not (user_id and character_id and role.lower() in Role.values):
        raise Invalid(f"“{text}” isn't USER/CHARACTER:viewer or USER/CHARACTER:curator.")
    return Pair(user_id, character_id), Role(role.lower())


def grantable_pairs() -> list[Pair]:
    known = known_pairs()
    return sorted({*known, *(Pair(pair.user_id, EVERY_CHARACTER) for pair in known)})


def grant(account: User, pair: Pair, role: Role) -> None:
    try:
        Grant(account=account, role=role, **pair._asdict()).clean_fields()
    except ValidationError as error:
        raise Invalid(error.messages[0], field="pair") from None
    Grant.objects.update_or_create(account=account, defaults={"role": role}, **pair._asdict())


def grants_of(account: User) -> list[Grant]:
    return list(Grant.objects.filter(account=account).order_by("user_id", "character_id"))


def new_token(account: User) -> str:
    token: str = AuthToken.objects.create(account)[1]
    return token
