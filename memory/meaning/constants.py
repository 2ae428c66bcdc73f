from dataclasses import dataclass

from memory.stores.constants import Environment, setting


@dataclass(frozen=True)
class Constants(Environment):
    """The numbers by which Novaberg compares and associates nodes."""

    entity_factor: float = setting("LZG_SCHICHT_FAKTOR_ENTITAET", 1.0, 0, 100)
    embedding_factor: float = setting("LZG_SCHICHT_FAKTOR_EMBEDDING", 0.8, 0, 100)
    theme_factor: float = setting("LZG_SCHICHT_FAKTOR_THEMEN", 0.5, 0, 100)
    time_factor: float = setting("LZG_SCHICHT_FAKTOR_TIMELINE", 0.4, 0, 100)
    least_cosine: float = setting("LZG_EMBEDDING_SCHWELLWERT", 0.55, 0, 0.999)
    reach_of_days: int = setting("LZG_TIMELINE_TOLERANZ_TAG", 21, 1, 100_000)
    reach_of_minutes: int = setting("LZG_TIMELINE_TOLERANZ_MINUTE", 7, 1, 100_000)
    """In days too."""
    layer_bonus: float = setting("LZG_KANTEN_SCHICHT_BONUS", 0.1, 0, 100)
    pull_up: float = setting("LZG_KANTEN_ZIEH_FAKTOR_HOCH", 0.444, 0, 1)
    pull_down: float = setting("LZG_KANTEN_ZIEH_FAKTOR_RUNTER", 0.297, 0, 1)
    same_cosine: float = setting("LZG_KNOTEN_MATCH_SCHWELLE", 0.82, 0, 1)
    """From here on, promotion takes an entry for a node that she has already."""
