from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.core.management import BaseCommand
from django.db import DatabaseError, connection, transaction

from memory.runtime import diagnosis
from memory.stores.sync import in_step
from novaberg_admin.database import fetch
from novaberg_admin.diagnosis import Examination, Finding, Level, sections
from novaberg_admin.errors import Unavailable
from novaberg_admin.preparation import create_our_schema, is_behind, is_prepared

UNCOUNTED = {"Health checks": lambda: [Finding(Level.NOTE, "They need one start of `serve`.")]}


class Command(BaseCommand):
    help = "Say what the stores hold and how they differ from what we expect. It changes nothing."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        with _read_only():
            self._report(diagnosis.OF_THE_STORES)
        later = diagnosis.WITH_OUR_TABLES | sections
        if not is_prepared():
            self._rehearse(later)
        elif is_behind():
            self._report(UNCOUNTED)
        else:
            with in_step(), _read_only():
                self._report(later)

    def _rehearse(self, later: Mapping[str, Examination]) -> None:
        """Before the first start, our tables exist only in a transaction that is rolled back."""
        try:
            with transaction.atomic():
                create_our_schema()
                with connection.schema_editor() as editor:
                    for model in apps.get_models():
                        if model._meta.managed:
                            editor.create_model(model)
                with in_step():
                    self._report(later)
                transaction.set_rollback(True)
        except DatabaseError:
            self._report(UNCOUNTED)

    def _report(self, examinations: Mapping[str, Examination]) -> None:
        for title, examine in examinations.items():
            findings = list(examine())
            self.stdout.write(title)
            for finding in findings:
                self.stdout.write(f"  {finding.level:<8} {finding.text}")
            if fatal := [finding.text for finding in findings if finding.level == Level.UNUSABLE]:
                raise Unavailable(f"The dashboard can't run here. {fatal[0]}")


@contextmanager
def _read_only() -> Iterator[None]:
    fetch("SET default_transaction_read_only = on")
    try:
        yield
    finally:
        fetch("RESET default_transaction_read_only")
