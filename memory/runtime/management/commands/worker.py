from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from memory.stores.sync import leave
from novaberg_admin.jobs.worker import ChildWorker, work
from novaberg_admin.preparation import prepare


class Command(BaseCommand):
    help = "Run jobs, and keep derived data current. `serve` starts one worker by itself."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(self, *, child: bool, **options: Any) -> None:
        if child:
            ChildWorker.end_with_parent()
        else:
            prepare()
            self.stdout.write("The worker is running. Ctrl-C stops it.")
            self.stdout.flush()
        try:
            work()
        finally:
            if not child:
                leave()
