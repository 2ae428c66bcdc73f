from importlib import import_module

from django.apps import AppConfig


class Butler(AppConfig):
    name = "memory.butler"

    def ready(self) -> None:
        import_module("memory.butler.decisions")
