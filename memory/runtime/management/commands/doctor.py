from typing import Any

from django.core.management import BaseCommand

from memory.health.diagnosis import health
from memory.runtime.diagnosis import SECTIONS, Level
from novaberg_admin.database import fetch
from novaberg_admin.errors import Unavailable


class Command(BaseCommand):
    help = "Say what the stores hold and how they differ from what we expect. It only reads."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        fetch("SET default_transaction_read_only = on")
        try:
            self._report()
        finally:
            fetch("RESET default_transaction_read_only")

    def _report(self) -> None:
        for title, examine in (SECTIONS | {"Health checks": health}).items():
            findings = list(examine())
            self.stdout.write(title)
            for finding in findings:
                self.stdout.write(f"  {finding.level:<8} {finding.text}")
            if fatal := [finding.text for finding in findings if finding.level == Level.UNUSABLE]:
                raise Unavailable(f"The dashboard can't run here. {fatal[0]}")
