"""Two statements side by side.

No model's cosine tells a repeat from a contradiction, or from a second visit to the dentist. So the
words decide what differs, and the cosine only vouches for wordings that share few of them.
"""

from enum import StrEnum
from itertools import product
from typing import NamedTuple

from memory.claims import lexicon
from memory.claims.statements import SHORT, Statement, Terms
from memory.claims.words import STEM, USER, stem

SAME_WORDS = 0.85
LEAST_SHARED = 0.4
LEAST_COSINE = 0.65
WORDS_AND_COSINE = 1.3
"""What the share of common stems and the cosine must add up to."""
SAME_MATTER = 0.5
"""The share of common stems from which a differing detail is a contradiction."""
LIKE_PHRASING, SAME_PHRASING = 0.36, 0.6
MOST_OF_IT, NEARLY_ALL = 0.65, 0.75
SYNONYM_COSINE = 0.9
"""From here on, a short text's other verb is taken for a synonym."""


class Verdict(StrEnum):
    REPEAT = "repeat"
    PLACE = "place"
    NUMBER = "number"
    NEGATION = "negation"


class Dispute(NamedTuple):
    """Two answers to one question, such as where Anna lives."""

    kind: str
    subject: str
    here: str
    there: str


def verdict(a: Statement, b: Statement, cosine: float = 0) -> Verdict | None:
    """A higher cosine never takes a verdict away. Without one, the words must suffice."""
    if dispute(a, b):
        return Verdict.PLACE
    if found := _between_leads(a, b):
        return found
    shared = overlap(a, b)
    if shared < LEAST_SHARED or _are_about_others(a, b):
        return None
    is_close = cosine >= LEAST_COSINE and shared + cosine >= WORDS_AND_COSINE
    if not _differ_in_detail(a, b):
        is_same = (is_close or shared >= SAME_WORDS) and not _swap_a_word(a, b, cosine)
        return Verdict.REPEAT if is_same else None
    if (is_close or shared >= SAME_MATTER) and a.is_wish == b.is_wish:
        return _contradiction(a, b)
    return None


def may_share_a_group(a: Statement, b: Statement) -> bool:
    """For two that each repeat a third, which alone doesn't make them the same."""
    if overlap(a, b) < LEAST_SHARED or dispute(a, b) or _are_about_others(a, b):
        return False
    return not (_differ_in_detail(a, b) or _swap_a_word(a, b, cosine=1) or _between_leads(a, b))


def dispute(a: Statement, b: Statement) -> Dispute | None:
    """`here` is the place that `a` names."""
    for own in sorted(a.whereabouts):
        here, there = (
            {each.place for each in side.whereabouts if each[:2] == own[:2]} for side in (a, b)
        )
        is_comparable = here.isdisjoint(lexicon.REGIONS) == there.isdisjoint(lexicon.REGIONS)
        if there and is_comparable and here.isdisjoint(there) and not _conflict(a.times, b.times):
            return Dispute(own.kind, own.subject, min(here), min(there))
    return None


def overlap(a: Statement, b: Statement) -> float:
    return 2 * len(set(a.stems).intersection(b.stems)) / (len(a.stems) + len(b.stems) or 1)


def _between_leads(a: Statement, b: Statement) -> Verdict | None:
    """ "Bruno ist vier" contradicts "Bruno ist sieben", whatever she goes on to think of it."""
    if not (a.lead or b.lead) or a.topic != b.topic:
        return None
    found = verdict(a.lead or a, b.lead or b)
    return None if found is Verdict.REPEAT else found


def _contradiction(a: Statement, b: Statement) -> Verdict | None:
    if _swap_nouns(a, b):
        is_flat = a.times == b.times and (_denies(a, b, 1) or _denies(b, a, 1))
        return Verdict.NEGATION if is_flat and not _is_short(a, b) else None
    is_same_occasion = a.times == b.times and bool(a.times)
    is_lasting = not (a.is_episode or b.is_episode)
    if a.is_wish and (a.times != b.times or a.numbers != b.numbers):
        return None
    if _conflict(a.times, b.times):
        days = [[time for time in each.times if not time.endswith("h")] for each in (a, b)]
        is_same_day = days[0] == days[1] and bool(days[0])
        return Verdict.NUMBER if is_same_day or is_lasting else None
    if _conflict(a.numbers, b.numbers):
        return Verdict.NUMBER if is_lasting or is_same_occasion else None
    if _denies(a, b, NEARLY_ALL) or _denies(b, a, NEARLY_ALL) or _say_opposites(a, b):
        return Verdict.NEGATION if a.times == b.times else None
    return None


def _differ_in_detail(a: Statement, b: Statement) -> bool:
    if _conflict(a.numbers, b.numbers) or a.times != b.times or _opposites(a, b):
        return True
    if _is_short(a, b):
        is_counted_alike = a.numbers == b.numbers
        return not is_counted_alike or len(a.denials) != len(b.denials) or a.is_wish != b.is_wish
    return _denies(a, b, MOST_OF_IT) or _denies(b, a, MOST_OF_IT)


def _are_about_others(a: Statement, b: Statement) -> bool:
    ours, theirs = _own(_parties(a), b), _own(_parties(b), a)
    if (ours and theirs) or _conflict(a.origins, b.origins):
        return True
    if _is_short(a, b) and {*ours, *theirs} - {USER}:
        return True
    if _is_short(a, b) and ((ours and _own_nouns(b, a)) or (theirs and _own_nouns(a, b))):
        return True
    if {*ours, *theirs} & lexicon.RELATIVES and not {*a.names} & {*b.names} - {USER}:
        return True
    # "Anna hat Tobias Geld geliehen", and the other way round.
    is_reversed = len(a.names) > 1 and a.names[:2] == b.names[1::-1]
    return is_reversed and a.others == b.others and a.nouns == b.nouns


def _swap_a_word(a: Statement, b: Statement, cosine: float) -> bool:
    """Whether one says "Tee" or "kocht" where the other says "Kaffee" or "trinkt"."""
    if _swap_nouns(a, b):
        return True
    if not _own(a.terms, b) or not _own(b.terms, a):
        return False
    if _phrasing_in_common(a, b) >= SAME_PHRASING:
        return _is_short(a, b) or overlap(a, b) < SAME_WORDS
    return _is_short(a, b) and cosine < SYNONYM_COSINE and overlap(a, b) < NEARLY_ALL


def _phrasing_in_common(a: Statement, b: Statement) -> float:
    """Where the wording stays, what is exchanged in it is meant."""
    ours, theirs = (set(memoryview(each.phrasing).cast("H")) for each in (a, b))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def _swap_nouns(a: Statement, b: Statement) -> bool:
    """A paraphrase changes more than that."""
    is_phrased_alike = _phrasing_in_common(a, b) >= LIKE_PHRASING
    if not (is_phrased_alike or _is_short(a, b)):
        return False
    ours, theirs = _own_nouns(a, b), _own_nouns(b, a)
    if not ours or not theirs:
        return False
    reworded = len(_own(a.others, b)) + len(_own(b.others, a))
    return is_phrased_alike or reworded < 2 or bool(_own(ours, b) and _own(theirs, a))


def _own_nouns(of: Statement, other: Statement) -> Terms:
    """Two that differ only in their endings are one."""
    terms = other.terms
    return tuple(
        noun
        for noun in of.nouns + of.names
        if noun != USER and noun not in terms and not any(_is_variant(noun, term) for term in terms)
    )


def _is_variant(one: str, other: str) -> bool:
    length = max(STEM, min(len(one), len(other)) - 2)
    return one[:length] == other[:length]


def _denies(a: Statement, b: Statement, share: float) -> bool:
    """Whether `b` affirms this share of a clause that `a` negates."""
    for denial in a.denials:
        denied = set(denial)
        if len(a.denials) > len(b.denials) or not any(map(denied.intersection, b.denials)):
            is_denied_too = any(
                len(denied.intersection(own)) > 1 or own[:1] == denial[:1] for own in b.denials
            )
            is_affirmed = len(denied.intersection(b.stems)) >= share * len(denied) > 0
            if is_affirmed and denial[0] in b.stems and not is_denied_too:
                return True
    return False


def _opposites(a: Statement, b: Statement) -> list[tuple[str, str]]:
    """Each word of `a` with its opposite in `b`."""
    if len(a.denials) != len(b.denials):
        return []
    ours, theirs = set(a.others).difference(b.others), set(b.others).difference(a.others)
    listed = [two for pair in lexicon.OPPOSITES for two in product(pair & ours, pair & theirs)]
    negated = [(word, f"un{word}") for word in ours if f"un{word}" in theirs]
    affirmed = [(f"un{word}", word) for word in theirs if f"un{word}" in ours]
    return listed + negated + affirmed


def _say_opposites(a: Statement, b: Statement) -> bool:
    """In long texts, a "groß" here and a "klein" there must be said of the same thing."""
    return any(
        _is_short(a, b) or _are_parallel(a, ours, b, theirs)
        for one, other in _opposites(a, b)
        for ours in a.sentences
        if stem(one) in ours
        for theirs in b.sentences
        if stem(other) in theirs
    )


def _are_parallel(a: Statement, ours: set[str], b: Statement, theirs: set[str]) -> bool:
    """Whether a sentence of each shares most words with the other, and exchanges no noun."""
    own = (ours - theirs).intersection(map(stem, a.nouns + a.names))
    other = (theirs - ours).intersection(map(stem, b.nouns + b.names))
    is_like = 2 * len(ours & theirs) >= SAME_MATTER * (len(ours) + len(theirs))
    return is_like and not (own and other)


def _parties(of: Statement) -> Terms:
    return of.names + tuple(noun for noun in of.nouns if noun in lexicon.RELATIVES)


def _own(terms: Terms, other: Statement) -> list[str]:
    """Those that have no relation in the other statement. A name needs its very self."""
    return [
        term
        for term in terms
        if term not in other.names
        and (stem(term) not in other.stems or any(stem(term) == stem(n) for n in other.names))
    ]


def _conflict(ours: Terms, theirs: Terms) -> bool:
    return not set(ours) <= set(theirs) and not set(theirs) <= set(ours)


def _is_short(a: Statement, b: Statement) -> bool:
    return min(len(a.stems), len(b.stems)) <= SHORT
