from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from novaberg_admin.accounts import links, people
from novaberg_admin.preparation import prepare


class Command(BaseCommand):
    help = f"Print a link that signs an account in, once, within {links.MINUTES} minutes."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> str:
        prepare()
        address: str = settings.PUBLIC_URL or settings.HOME.last_address()
        return address + links.sign_in_path(people.active(name))
