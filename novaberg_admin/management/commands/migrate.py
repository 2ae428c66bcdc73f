from typing import Any

from django.core.management.commands import migrate

from novaberg_admin.preparation import create_our_schema


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        create_our_schema()
        super().handle(*args, **options)
