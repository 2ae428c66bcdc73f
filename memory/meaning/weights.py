"""How Novaberg damps a raw weight, of a node or of an edge."""

import math

HEAVIEST = 10.0


def damped(raw: float) -> float:
    share = min(max(raw / HEAVIEST, 0), 1)
    return HEAVIEST * math.sqrt(math.sin(share * math.pi / 2))


def undamped(weight: float) -> float:
    return HEAVIEST * math.asin((weight / HEAVIEST) ** 2) / (math.pi / 2)
