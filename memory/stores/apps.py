from importlib import import_module

from django.apps import AppConfig


class Stores(AppConfig):
    name = "memory.stores"
    verbose_name = "Novaberg"

    def ready(self) -> None:
        import_module("memory.stores.declared")
