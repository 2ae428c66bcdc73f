from importlib import import_module

from django.apps import AppConfig


class Health(AppConfig):
    name = "memory.health"

    def ready(self) -> None:
        import_module("memory.health.actions")
