"""A text as the grammar sees it: a row of symbols, each tied to the words it stands for.

"Letzten Freitagabend um halb acht" reads as "LAST W4 EVENING um halb 8". The rules are regular
expressions over that row, so each is written once for both languages and every spelling.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from itertools import accumulate, chain

from novaberg_admin.errors import Invalid
from novaberg_admin.language.tokens import tokens
from timeline.dates.phrases import lexicon
from timeline.dates.phrases.clauses import Clause, clauses_of, is_english
from timeline.dates.phrases.lexicon import Token

WORD = re.compile(
    r"""
      (?:https?://|www\.)\S+
    | [0-9]{1,4}-[0-9]{1,2}-[0-9]{2,4}(?![0-9]|-[0-9])
    | [0-9]{1,2}(?:st|nd|rd|th|s?te[mnrs]?|h[0-5][0-9])\b
    | [0-9]+(?:[.:/][0-9]+|,[0-9]{1,3}(?![0-9]))*
    | (?:twenty|thirty|forty|fifty)[ -]
      (?:one|two|three|four|five|six|seven|eight|nine|first|second|third|fourth|fifth|sixth
        |seventh|eighth|ninth)\b
    | [ap]\.\ ?m\b\.? | (?<=[0-9]\ )[ap]\ m\b | o['’]?\ ?clock | (?<=[0-9])T(?=[0-9]{2}:)
    | [^\W\d_][\w\u0300-\u036f]*
    | \n | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Reading:
    def __init__(self, text: str, now: datetime, *, typed: bool = False) -> None:
        self.typed = typed
        """Whether the text is a field's, and so known to be a date."""
        self.refusals: list[Invalid] = []
        """Why words that look like a date are none, as "31.6." is."""
        self.text = text
        self.now = now
        self.today = now.date()
        self.tokens = lexicon.with_symbols(tokens(text, WORD))
        self.english = is_english(token.key for token in self.tokens)
        self.row = " " + "".join(f"{token.symbol} " for token in self.tokens)
        self._offsets = list(accumulate((len(t.symbol) + 1 for t in self.tokens), initial=1))

    def __getitem__(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else lexicon.EDGE

    def index_at(self, offset: int) -> int:
        """The token at an offset of the row."""
        return bisect_right(self._offsets, offset) - 1

    def clause(self, index: int) -> Clause:
        return self._clauses[index]

    def lead(self, index: int) -> str:
        """The word that introduces a phrase: "seit" in "seit dem 3. Mai"."""
        before = (self[index - step].symbol for step in (1, 2, 3))
        return next((symbol for symbol in before if symbol not in lexicon.FILLERS), "")

    def is_all(self, first: int, last: int) -> bool:
        """Whether the text says nothing else, as a jotted "um 3" or "2/15" doesn't."""
        others = chain(self.tokens[:first], self.tokens[last + 1 :])
        return len(self.tokens) < 12 and all(token.symbol in lexicon.PADDING for token in others)

    def is_noun(self, index: int) -> bool:
        """Whether a word is capitalised although it opens no sentence."""
        return self[index].word[:1].isupper() and self[index - 1].symbol not in lexicon.OPENERS

    def follows_name(self, index: int) -> bool:
        """Whether the word before could name an occasion, as in "Kirchweih 2019"."""
        before = self[index - 1]
        if not before.symbol.isalpha() or not before.symbol.islower():
            return False
        if before.key in lexicon.THE_USER | lexicon.PERIOD_LEADS | {"jahrgang", "baujahr"}:
            return False
        return self.english or before.word[0].isupper()

    def ends_phrase(self, index: int) -> bool:
        """Whether no noun follows that a number could count."""
        after = self[index + 1]
        if after.symbol in lexicon.MEASURES:
            return False
        if not after.symbol.isalpha() or not after.symbol.islower():
            return True
        if self.english:
            return after.symbol in lexicon.ENGLISH_FUNCTION_WORDS
        return not after.word[:1].isupper()

    @cached_property
    def _clauses(self) -> list[Clause]:
        return clauses_of(self.tokens, english=self.english)


@dataclass(slots=True)
class Hit:
    """A rule's match, and what stands around it."""

    reading: Reading
    match: re.Match[str]
    first: int
    last: int

    def __getitem__(self, group: str) -> str:
        return self.match.groupdict().get(group) or ""

    def number(self, group: str) -> int:
        """The number in a symbol: 3 for "3", "#3", "3 ." and "M3"; 1 for an article."""
        digits = re.search("[0-9]+", self[group])
        return int(digits[0]) if digits else 1

    @property
    def today(self) -> date:
        return self.reading.today

    @property
    def english(self) -> bool:
        return self.reading.english

    @property
    def typed(self) -> bool:
        return self.reading.typed

    @property
    def before(self) -> str:
        return self.reading[self.first - 1].symbol

    @property
    def row_before(self) -> str:
        """The last few symbols before the match."""
        start = self.match.start(1)
        return self.reading.row[max(start - 30, 0) : start]

    @property
    def row_after(self) -> str:
        end = self.match.end(1)
        return self.reading.row[end : end + 30]

    @property
    def after(self) -> str:
        return self.reading[self.last + 1].symbol

    @property
    def lead(self) -> str:
        return self.reading.lead(self.first)

    @property
    def clause(self) -> Clause:
        return self.reading.clause(self.first)

    @property
    def is_amount(self) -> bool:
        """Whether the closing number measures something: "2000 Euro", "um 3 Tage"."""
        return self.after in lexicon.MEASURES or self.before in lexicon.CURRENCIES

    @property
    def ends_phrase(self) -> bool:
        return not self.is_amount and self.reading.ends_phrase(self.last)

    @property
    def words(self) -> str:
        """The match as it was written."""
        return self.reading.text[self.reading[self.first].start : self.reading[self.last].end]
