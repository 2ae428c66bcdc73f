"""Two statements side by side.

No model's cosine tells a repeat from a contradiction, or from a second visit to the dentist. So the
words decide what differs, and the cosine only vouches for wordings that share few of them.
"""

from enum import StrEnum

from memory.review.rules import lexicon
from memory.review.rules.statements import Statement, Terms
from memory.review.rules.words import STEM, USER, stem

SHORT = 6
"""Up to this many stems, every word counts."""
SAME_WORDS = 0.85
LEAST_SHARED = 0.4
LEAST_COSINE = 0.65
WORDS_AND_COSINE = 1.3
"""What the share of common stems and the cosine must add up to."""
SAME_MATTER = 0.5
"""The share of common stems from which a differing detail is a contradiction."""
MOST_OF_IT = 0.65
SYNONYM_COSINE = 0.9
"""From here on, a short text's other verb is taken for a synonym."""


class Verdict(StrEnum):
    REPEAT = "repeat"
    PLACE = "place"
    NUMBER = "number"
    NEGATION = "negation"


def verdict(a: Statement, b: Statement, cosine: float = 0) -> Verdict | None:
    """A higher cosine never takes a verdict away. Without one, the words must suffice."""
    if _are_elsewhere(a, b):
        return Verdict.PLACE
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
    if overlap(a, b) < LEAST_SHARED or _are_elsewhere(a, b) or _are_about_others(a, b):
        return False
    return not _differ_in_detail(a, b) and not _swap_a_word(a, b, cosine=1)


def overlap(a: Statement, b: Statement) -> float:
    return 2 * len(set(a.stems).intersection(b.stems)) / (len(a.stems) + len(b.stems) or 1)


def _contradiction(a: Statement, b: Statement) -> Verdict | None:
    if _swap_nouns(a, b):
        return None
    is_same_occasion = a.times == b.times and bool(a.times)
    is_lasting = not a.is_episode or not b.is_episode
    if _conflict(a.times, b.times):
        days = [[time for time in each.times if not time.endswith("h")] for each in (a, b)]
        is_same_day = days[0] == days[1] and bool(days[0])
        return Verdict.NUMBER if is_same_day or not (a.is_episode or b.is_episode) else None
    if _conflict(a.numbers, b.numbers):
        return Verdict.NUMBER if is_lasting or is_same_occasion else None
    if _denies(a, b) or _denies(b, a) or _are_opposed(a, b):
        return Verdict.NEGATION if a.times == b.times else None
    return None


def _differ_in_detail(a: Statement, b: Statement) -> bool:
    if a.numbers != b.numbers or a.times != b.times or _are_opposed(a, b):
        return True
    if _is_short(a, b):
        return len(a.denials) != len(b.denials) or a.is_wish != b.is_wish
    return _denies(a, b) or _denies(b, a)


def _are_elsewhere(a: Statement, b: Statement) -> bool:
    for own in a.whereabouts:
        here, there = (
            {each.place for each in side.whereabouts if each[:2] == own[:2]} for side in (a, b)
        )
        is_comparable = here.isdisjoint(lexicon.REGIONS) == there.isdisjoint(lexicon.REGIONS)
        if there and is_comparable and here.isdisjoint(there) and not _conflict(a.times, b.times):
            return True
    return False


def _are_about_others(a: Statement, b: Statement) -> bool:
    ours, theirs = _own(_parties(a), b), _own(_parties(b), a)
    if (ours and theirs) or _conflict(a.origins, b.origins):
        return True
    if _is_short(a, b) and {*ours, *theirs} - {USER} - lexicon.RELATIVES:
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
    ours, theirs = _own(a.terms, b), _own(b.terms, a)
    is_vouched_for = cosine >= SYNONYM_COSINE or overlap(a, b) > 0.7
    return bool(ours and theirs) and _is_short(a, b) and not is_vouched_for


def _swap_nouns(a: Statement, b: Statement) -> bool:
    """A paraphrase changes more than that."""
    ours, theirs = _own_nouns(a, b), _own_nouns(b, a)
    if not ours or not theirs:
        return False
    reworded = len(_own(a.others, b)) + len(_own(b.others, a))
    is_unrelated = _own(ours, b) and _own(theirs, a)
    return reworded < 2 or (_is_short(a, b) and bool(is_unrelated))


def _own_nouns(of: Statement, other: Statement) -> Terms:
    """Two that differ only in their endings are one."""
    terms = other.terms
    return tuple(
        noun
        for noun in of.nouns
        if noun not in terms and not any(_is_variant(noun, term) for term in terms)
    )


def _is_variant(one: str, other: str) -> bool:
    length = max(STEM, min(len(one), len(other)) - 2)
    return one[:length] == other[:length]


def _denies(a: Statement, b: Statement) -> bool:
    """Whether `b` affirms most of a clause that `a` negates."""
    for denied in map(set, a.denials):
        if len(a.denials) > len(b.denials) or not any(map(denied.intersection, b.denials)):
            is_denied_too = any(len(denied.intersection(own)) > 1 for own in b.denials)
            is_affirmed = len(denied.intersection(b.stems)) >= MOST_OF_IT * len(denied) > 0
            if is_affirmed and not is_denied_too:
                return True
    return False


def _are_opposed(a: Statement, b: Statement) -> bool:
    ours, theirs = set(a.others).difference(b.others), set(b.others).difference(a.others)
    is_opposed = any(pair & ours and pair & theirs for pair in lexicon.OPPOSITES)
    is_prefixed = any(f"un{word}" in theirs for word in ours)
    is_prefixed |= any(f"un{word}" in ours for word in theirs)
    return (is_opposed or is_prefixed) and len(a.denials) == len(b.denials)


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
