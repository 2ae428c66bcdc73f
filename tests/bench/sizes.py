"""The benchmark's stores. The first pair of each is the one that is measured."""

from dataclasses import replace

from memory.demo.plan import Plan

REAL = Plan(
    *("bench", "nova", "demo-nova"),
    nodes=4600,
    short_term=2900,
    knowledge=830,
    files=175,
    days=180,
    edges_per_node=140,
    loose_share=0.05,
    more_entities=600,
    more_themes=2500,
)
DECADE = replace(
    REAL,
    nodes=100_000,
    short_term=30_000,
    knowledge=8000,
    files=1500,
    days=3650,
    edges_per_node=5,
    more_entities=9800,
    more_themes=20_000,
    more_entries=2400,
)
LARGEST = replace(
    DECADE, nodes=250_000, short_term=3000, edges_per_node=0, embeddings=False, logs_turns=False
)
OTHER = replace(LARGEST, nodes=39_474, short_term=200, knowledge=300, files=50, more_entries=200)
OTHERS = [
    replace(OTHER, user_id=f"bench{number // 2 or ''}", character_id=("nova", "aria")[number % 2])
    for number in range(1, 20)
]

SIZES = {"real": [REAL], "decade": [DECADE], "fleet": [LARGEST, *OTHERS]}
