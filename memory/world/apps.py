from importlib import import_module

from django.apps import AppConfig


class World(AppConfig):
    name = "memory.world"

    def ready(self) -> None:
        import_module("memory.world.tables")
