"""What there is to go on for one memory. Each part is looked up only when a source asks for it."""

from functools import cached_property
from itertools import islice

from memory.butler.names.known import Mention
from memory.butler.names.vocabulary import is_telling
from memory.butler.names.words import Words
from memory.butler.suggestions.knowledge import LONGEST_READ, Knowledge
from memory.butler.suggestions.related import Magnets
from memory.butler.suggestions.suggestion import Span
from memory.query.memories import Memory
from novaberg_admin.text import shortened
from timeline.dates.phrases import Phrase, find_phrases

MOST_TELLING = 60
SHORT = 20


class Evidence:
    def __init__(self, knowledge: Knowledge, memory: Memory) -> None:
        self.knowledge, self.access, self.memory = knowledge, knowledge.access, memory
        self.text = memory.full_text[:LONGEST_READ]
        self.decision = knowledge.decisions.get(memory.identity)

    def quote(self, *spans: Span) -> str:
        quotes = (" ".join(self.text[start:end].split()) for start, end in spans[:3])
        return " … ".join(shortened(quote, 80) for quote in quotes)

    @cached_property
    def words(self) -> Words:
        return Words(self.text)

    @property
    def is_short(self) -> bool:
        """A short text is about its words. A long one uses many in passing, such as "Zeit"."""
        return len(self.words.all) <= SHORT

    @cached_property
    def telling(self) -> dict[str, Span]:
        """The first words that could single out a title. In German, those are the nouns."""
        words = self.words
        nouns = (word for word in words.all if word.capital or words.english or not words.cased)
        found = {word.key: (word.start, word.end) for word in nouns if is_telling(word.key)}
        return dict(islice(found.items(), MOST_TELLING))

    @cached_property
    def mentions(self) -> list[Mention]:
        return self.knowledge.names.mentions(self.words, self.knowledge.entities)

    @cached_property
    def phrases(self) -> list[Phrase]:
        return find_phrases(self.text, self.memory.written_at)

    @cached_property
    def same_turn(self) -> list[Magnets]:
        return self.knowledge.related.same_turn(self.memory)

    @cached_property
    def neighbours(self) -> list[Magnets]:
        return self.knowledge.related.neighbours(self.memory)
