"""Themes that the pair has already: those in the text, and those of the turn and of neighbours."""

from collections import Counter
from collections.abc import Collection, Iterator

from django.utils.translation import gettext as _

from memory.butler.names.vocabulary import has_content
from memory.butler.suggestions.entities import on_neighbours
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.knowledge import is_bindable
from memory.butler.suggestions.related import Magnets, votes
from memory.butler.suggestions.suggestion import Span, ThemeSuggestion
from novaberg_admin.language.dictionary import has_lower_twin
from novaberg_admin.language.folding import match_key

FROM_TEXT = 6
FROM_TURN = 2
FROM_NEIGHBOURS = 3
# Without neighbours to agree, a theme of a short text is sure once the pair has used it this often.
ESTABLISHED = 3
# A theme that isn't in the text is sure if all neighbours have it, and there are this many.
UNANIMOUS = 6


def ranked(evidence: Evidence) -> Iterator[ThemeSuggestion]:
    """What the text and the neighbours agree on, then what most neighbours have, then the rest."""
    known, total = evidence.knowledge.vocabulary, len(evidence.neighbours)
    near, in_turn = _theme_votes(evidence.neighbours), _theme_votes(evidence.same_turn)
    spans = _in_text(evidence)
    leading = _leading(near, spans)
    found: list[tuple[int, str, str, bool]] = []
    for key in sorted(spans, key=lambda key: (-near[key], -known[key].uses))[:FROM_TEXT]:
        words = {"words": evidence.quote(spans[key][0])}
        if near[key] or in_turn[key]:
            reason = _("“%(words)s” is in the text, and on related memories") % words
            sure = evidence.is_short or key in in_turn or key == leading
            found.append((0 if sure else 2, key, reason, sure))
        else:
            sure = evidence.is_short and not total and known[key].uses >= ESTABLISHED
            found.append((2, key, _("“%(words)s” is in the text") % words, sure))
    for key, number in near.most_common(FROM_NEIGHBOURS):
        if number > 1 or total <= 3:
            rank = 1 if 2 * number > total else 3
            found.append((rank, key, on_neighbours(number, total), number == total >= UNANIMOUS))
    for key, _number in in_turn.most_common(FROM_TURN):
        found.append((3, key, _("Bound in the same turn"), False))
    for _rank, key, reason, sure in sorted(found, key=lambda one: (one[0], not one[3])):
        theme = known.get(key)
        if theme and theme.uses and is_bindable(theme.name):
            marks = tuple(spans.get(key, ()))
            yield ThemeSuggestion(label=theme.name, reason=reason, sure=sure, spans=marks)


def _leading(near: Counter[str], in_text: Collection[str]) -> str | None:
    """The one theme of the text that several neighbours have, and that none outnumbers."""
    most = max(near.values(), default=0)
    leaders = [key for key in in_text if near[key] == most]
    return leaders[0] if len(leaders) == 1 and most > 1 else None


def _theme_votes(group: list[Magnets]) -> Counter[str]:
    return votes(group, lambda other: (match_key(theme or "") for theme in other.themes))


def _in_text(evidence: Evidence) -> dict[str, list[Span]]:
    words, known = evidence.words, evidence.knowledge.vocabulary
    spans: dict[str, list[Span]] = {}
    for match in evidence.knowledge.themes.find(words):
        first, last = words[match.first], words[match.last]
        key = max(match.values, key=lambda key: known[key].uses)
        # In German, "essen" in a sentence is not the theme "Essen".
        fits = words.english or not words.cased or first.capital
        fits = fits or first.text == known[key].name or not has_lower_twin(first.text, False)
        if match.first != match.last or (fits and has_content(first.key)):
            spans.setdefault(key, []).append((first.start, last.end))
    return spans
