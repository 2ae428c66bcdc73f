import os
from argparse import ArgumentParser
from contextlib import ExitStack
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import BaseCommand
from django.db import connections

from memory.demo import load_demo
from memory.stores.sync import leave
from novaberg_admin.accounts import links, people
from novaberg_admin.embedded.files import locked
from novaberg_admin.embedded.home import DEFAULT_PORT
from novaberg_admin.embedded.servers import supervised
from novaberg_admin.jobs.worker import ChildWorker
from novaberg_admin.language import wordbook
from novaberg_admin.preparation import prepare
from novaberg_admin.serving.server import Endpoint, serve


class Command(BaseCommand):
    help = "Migrate our schema and serve the dashboard."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="default: %(default)s")
        parser.add_argument("--workers", type=int, default=2, help="default: %(default)s")

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        with ExitStack() as stack:
            endpoint = stack.enter_context(Endpoint.reserved(host, port))
            prepare()
            wordbook.prepare()
            if not settings.PUBLIC_URL:
                _answer_to(endpoint.url)
            if settings.EMBEDDED:
                with locked(settings.HOME.path / "demo.lock"):
                    load_demo()
                stack.enter_context(supervised(settings.HOME))
            greeting, background = _greeting(settings.PUBLIC_URL), ChildWorker()
            stack.callback(leave)
            stack.callback(background.stop)

            def when_ready() -> None:
                print(greeting, flush=True)
                background.keep_running()

            connections.close_all()
            serve(endpoint, workers, when_ready)


def _answer_to(url: str) -> None:
    """Web workers inherit the settings, or where they can't be forked, the environment."""
    settings.HOME.remember_address(url)
    settings.PUBLIC_URL = os.environ["NOVABERG_ADMIN_URL"] = url
    settings.ALLOWED_HOSTS.append(urlsplit(url).hostname)


def _greeting(address: str) -> str:
    lines = ["Novaberg Admin is running. Ctrl-C stops it."]
    if settings.EMBEDDED:
        lines.append(f"It shows a fictional demo, kept in {settings.HOME.path}.")
    elif not settings.REDIS_URL:
        lines.append("REDIS_URL isn't set, so short-term memory is missing.")
    if settings.READ_ONLY:
        lines.append("It is read-only.")
    if account := people.superuser_without_password():
        lines.append(f"This link signs you in as {account}, once, within {links.MINUTES} minutes:")
        address += links.sign_in_path(account)
    return "\n".join([*lines, "", f"    {address}", ""])
