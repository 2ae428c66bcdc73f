from django.apps import AppConfig

from memory.stores.emotion_constants import configured


class Emotion(AppConfig):
    name = "memory.emotion"

    def ready(self) -> None:
        # A wrong constant stops the start, rather than the first chart.
        configured()
