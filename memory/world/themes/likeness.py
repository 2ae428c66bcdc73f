"""Which themes say the same. A pure rule: themes that share a key form a cluster."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from memory.entities.spelling import typos
from novaberg_admin.language import endings
from novaberg_admin.language.folding import without_umlauts
from novaberg_admin.language.tokens import word_set, words

TYPOS_ARE_RARER_BY = 3
"""Two words that are both in regular use are two words: Reise and Reife."""
FILLERS = word_set("der die das des dem den ein eine einer von vom und & the a of and")


def clusters(uses: Mapping[str, int]) -> list[list[str]]:
    """Groups of near-duplicates. The most used group comes first, and in it the most used theme."""
    worded = {theme: words(theme) for theme in uses}
    frequency: Counter[str] = Counter()
    for theme, parts in worded.items():
        for word in parts:
            frequency[word] += uses[theme]
    standard = _standard_forms(frequency)
    leaders: dict[str, str] = {}
    first: dict[object, str] = {}

    def leader(theme: str) -> str:
        while theme in leaders:
            theme = leaders[theme]
        return theme

    for theme, parts in worded.items():
        for key in _keys(parts, standard):
            other = first.setdefault(key, theme)
            if other is not theme and leader(other) != leader(theme):
                leaders[leader(theme)] = leader(other)
    groups = defaultdict(list)
    for theme in sorted({*leaders, *leaders.values()}, key=lambda t: (-uses[t], len(t), t)):
        groups[leader(theme)].append(theme)
    return sorted(groups.values(), key=lambda group: -sum(uses[theme] for theme in group))


def _keys(parts: tuple[str, ...], standard: Mapping[str, str]) -> list[object]:
    """The words in any order, and written as one. With numbers, the order matters."""
    plain = [standard.get(word, word) for word in parts if word not in FILLERS] or list(parts)
    joined = "".join(parts)
    if not joined.isalpha() and sum(word.isdigit() for word in parts) > 1:
        return [tuple(plain)]
    return [tuple(sorted(plain)), standard.get(joined, joined)]


def _standard_forms(frequency: Counter[str]) -> dict[str, str]:
    """For each inflected or mistyped word, the plain one that is in use too."""
    forms = {}
    for pair in typos(frequency):
        rare, common = sorted(pair, key=frequency.__getitem__)
        if frequency[rare] == 1 or frequency[rare] * TYPOS_ARE_RARER_BY <= frequency[common]:
            forms[rare] = common
    forms |= {word: base for word in frequency if (base := _base(word, frequency))}
    # Two steps reach from Gärtens to Garten, and can't loop.
    return {word: forms.get(form, form) for word, form in forms.items()}


def _base(word: str, known: Counter[str]) -> str | None:
    stems = [stem for stem, _ending in endings.stems(word)]
    if (plain := without_umlauts(word)) != word:
        stems += [plain, *map(without_umlauts, stems)]
    return min(
        (s for s in stems if s in known and len(s) >= endings.SHORTEST_STEM), key=len, default=None
    )
