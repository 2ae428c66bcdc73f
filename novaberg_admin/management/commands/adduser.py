from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.db import transaction

from novaberg_admin.accounts import people
from novaberg_admin.preparation import prepare


class Command(BaseCommand):
    help = "Create or update an account. It has no password: `loginlink` lets its owner in."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--grant",
            action="append",
            default=[],
            metavar="USER/CHARACTER:ROLE",
            help="ROLE is viewer or curator; CHARACTER may be * for all of the user's",
        )
        parser.add_argument("--superuser", action="store_true", help="every pair, and accounts")

    def handle(self, *, name: str, grant: list[str], superuser: bool, **options: Any) -> None:
        grants = [people.parse_grant(text) for text in grant]
        prepare()
        with transaction.atomic():
            account = people.find(name) or people.create(name)
            if superuser:
                people.promote(account)
            for pair, role in grants:
                people.grant(account, pair, role)
        for pair, _role in grants:
            if pair not in people.grantable_pairs():
                self.stderr.write(f"Novaberg has no memories of {'/'.join(pair)} yet.")
        held = ["superuser"] if account.is_superuser else map(str, people.grants_of(account))
        self.stdout.write(f"{account}: {', '.join(held) or 'no grants'}")
