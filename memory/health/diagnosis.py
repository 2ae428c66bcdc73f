"""The health page's counts, for `doctor`."""

from collections.abc import Iterator

from memory.health.report import tallies
from memory.health.stand_ins import stand_ins
from memory.runtime.diagnosis import Finding, Level
from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import known_pairs


def health() -> Iterator[Finding]:
    with stand_ins():
        counted = {pair: tallies(Access.of_operator(*pair)) for pair in known_pairs()}
    for pair, checks in counted.items():
        for check, found, _certain in checks:
            level = Level.NOTE if found else Level.FINE
            yield Finding(level, f"{'/'.join(pair)}   {check.name:<20}{found:>8}")
