from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.core.management.base import BaseCommand

from memory.butler.evaluation import Score, evaluate
from memory.stores.sync import in_step
from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import known_pairs
from novaberg_admin.carriers import Axis
from novaberg_admin.errors import Invalid
from novaberg_admin.preparation import prepare

LINE = "  {:<7}{:>9}{:>20}{:>20}{:>20}"
LEGEND = """
found: hidden magnets that were suggested; a time counts if it begins on the right day.
first right: memories whose first suggestion was one of their magnets.
sure right: sure suggestions that the memory had. The others may be right too, and only unbound."""


class Command(BaseCommand):
    help = "Hides the magnets of bound memories, and reports how often the butler suggests them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--pair", metavar="USER/CHARACTER", help="by default, every pair")
        parser.add_argument(
            "--sample", type=_positive, default=200, help="memories per pair and axis (200)"
        )

    def handle(self, *args: Any, pair: str | None, sample: int, **options: Any) -> None:
        prepare()
        with in_step():
            self._report(pair, sample)

    def _report(self, pair: str | None, sample: int) -> None:
        pairs = {"/".join(known): known for known in known_pairs()}
        if pair and pair not in pairs:
            raise Invalid(f"There is no pair {pair}. There are: {', '.join(pairs) or 'none'}.")
        for name in [pair] if pair else pairs:
            self.stdout.write(name)
            self.stdout.write(LINE.format("axis", "memories", "found", "first right", "sure right"))
            for axis in Axis:
                score = evaluate(Access.of_operator(*pairs[name]), axis, sample)
                self.stdout.write(LINE.format(axis, score.memories, *_rates(score)))
        self.stdout.write(LEGEND if pairs else "There are no memories yet.")


def _rates(score: Score) -> list[str]:
    shares = [
        (score.found, score.magnets),
        (score.first_right, score.memories),
        (score.sure_right, score.sure),
    ]
    return [f"{part / whole:.0%} ({part}/{whole})" if whole else "-" for part, whole in shares]


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError("give a whole number above zero")
    return int(text)
