"""Themes that the pair has already: those in the text, and those of the turn and of neighbours."""

from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _

from memory.butler.names.vocabulary import has_content
from memory.butler.suggestions.entities import on_neighbours
from memory.butler.suggestions.evidence import Evidence, Magnets, votes
from memory.butler.suggestions.knowledge import is_bindable
from memory.butler.suggestions.suggestion import Span, ThemeSuggestion
from novaberg_admin.text import theme_key

FROM_TEXT = 8
FROM_TURN = 2
FROM_NEIGHBOURS = 3
# Without neighbours to agree, a theme is sure once the pair has used it this often.
ESTABLISHED = 3


def _theme_votes(group: list[Magnets]) -> Counter[str]:
    return votes(group, lambda other: (theme_key(theme or "") for theme in other.themes))


def _spelling(evidence: Evidence, key: str) -> str | None:
    theme = evidence.knowledge.vocabulary.get(key)
    return theme.name if theme and theme.uses and is_bindable(theme.name) else None


def named(evidence: Evidence) -> Iterator[ThemeSuggestion]:
    words, known = evidence.words, evidence.knowledge.vocabulary
    spans: dict[str, list[Span]] = {}
    for match in evidence.knowledge.themes.find_all(words):
        first, last = words[match.first], words[match.last]
        # In German, a theme is a noun: "essen" in a sentence is not the theme "Essen".
        noun = words.english or not words.cased or first.capital or match.first != match.last
        if noun and (has_content(first.key) or match.first != match.last):
            key = max(match.values, key=lambda key: known[key].uses)
            spans.setdefault(key, []).append((first.start, last.end))
    if not spans:
        return
    support = _theme_votes(evidence.neighbours + evidence.same_turn)
    for key in sorted(spans, key=lambda key: (-support[key], -known[key].uses))[:FROM_TEXT]:
        if name := _spelling(evidence, key):
            reason = (
                _("“%(words)s” is in the text, and on related memories")
                if support[key]
                else _("“%(words)s” is in the text")
            )
            alone = not evidence.neighbours and known[key].uses >= ESTABLISHED
            yield ThemeSuggestion(
                label=name,
                reason=reason % {"words": evidence.quote(spans[key][0])},
                sure=bool(support[key]) or alone,
                spans=tuple(spans[key]),
            )


def related(evidence: Evidence) -> Iterator[ThemeSuggestion]:
    total = len(evidence.neighbours)
    near = _theme_votes(evidence.neighbours).most_common(FROM_NEIGHBOURS)
    reasons = [(key, on_neighbours(number, total)) for key, number in near]
    in_turn = _theme_votes(evidence.same_turn).most_common(FROM_TURN)
    reasons += [(key, _("Bound in the same turn")) for key, _number in in_turn]
    for key, reason in reasons:
        if name := _spelling(evidence, key):
            yield ThemeSuggestion(label=name, reason=reason)
