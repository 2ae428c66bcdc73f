from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    """How much of a story one pair remembers."""

    user_id: str
    character_id: str
    story: str
    nodes: int
    short_term: int
    knowledge: int
    files: int
    days: int = 365
    edges_per_node: int = 5
    embeddings: bool = True
    logs_turns: bool = True
    # Beyond the story's own, for sizes that it can't fill:
    more_entities: int = 0
    more_themes: int = 0
    more_entries: int = 0

    @property
    def pair(self) -> dict[str, str]:
        return {"user_id": self.user_id, "character_id": self.character_id}


DEMO = [
    Plan("demo", "nova", "demo-nova", nodes=1750, short_term=850, knowledge=250, files=55),
    Plan("demo", "aria", "demo-aria", nodes=150, short_term=45, knowledge=10, files=5, days=180),
    Plan("demo-en", "nova", "demo-en-nova", nodes=260, short_term=90, knowledge=24, files=6),
]
