"""The benchmark's stores."""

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
FLEET = replace(DECADE, nodes=25_000, edges_per_node=0)
FLEET_COPIES = {"bench": 9} | {f"other{number}": 1 + (number < 11) for number in range(19)}
"""Of those nodes, by user: a million in 20 pairs, a quarter of them in the one that is timed."""

SIZES = {"real": REAL, "decade": DECADE, "fleet": FLEET}
