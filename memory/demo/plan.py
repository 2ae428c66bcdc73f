from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Plan:
    """How much of a story one pair remembers."""

    user_id: str
    character_id: str
    story: str
    knowledge: int
    files: int
    days: int = 365
    edges_per_node: int = 10
    """As many as the worker keeps."""
    loose_share: float = 0.2
    """Of the everyday memories, those that Novaberg has bound to nothing."""
    # For sizes that the story can't fill, thoughts are put together until there are this many:
    nodes: int = 0
    short_term: int = 0
    # Beyond the story's own:
    more_entities: int = 0
    more_themes: int = 0
    more_entries: int = 0

    @property
    def pair(self) -> dict[str, str]:
        return {"user_id": self.user_id, "character_id": self.character_id}


STORIES = [
    Plan("demo", "nova", "demo-nova", knowledge=32, files=18),
    Plan("demo", "aria", "demo-aria", knowledge=4, files=3, days=180),
    Plan("demo-en", "nova", "demo-en-nova", knowledge=6, files=3),
]
"""Only what is written out, which loads quickly."""
DEMO = [replace(STORIES[0], nodes=2000, short_term=300), *STORIES[1:]]
