from importlib import import_module

from django.apps import AppConfig


class Timeline(AppConfig):
    name = "timeline"

    def ready(self) -> None:
        import_module("timeline.carrier")
        import_module("timeline.office")
