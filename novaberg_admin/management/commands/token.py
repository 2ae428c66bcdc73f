from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from novaberg_admin.accounts import people
from novaberg_admin.preparation import prepare


class Command(BaseCommand):
    help = "Print a new API token for an account. Only its hash is kept."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> str:
        prepare()
        return people.new_token(people.active(name))
