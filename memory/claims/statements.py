"""What a text claims, in a form that is small and quick to compare."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain, pairwise, takewhile
from typing import NamedTuple
from zlib import crc32

from memory.claims import lexicon
from memory.claims.words import SENTENCE_END, USER, Clause, Kind, Word, clauses, stem

Terms = tuple[str, ...]
CONTENT = (Kind.NAME, Kind.NOUN, Kind.OTHER)
SHORT = 6
"""Up to this many stems, every word counts."""
SENTENCES = 8
"""Those that follow count as a part of the last."""
_MOVING = ("ziehen", "umziehen", "gezogen", "umgezogen", "move")


class Whereabouts(NamedTuple):
    kind: str
    subject: str
    place: str


class Statement(NamedTuple):
    names: Terms
    """In the order of the text, as are the nouns and the other words."""
    nouns: Terms
    others: Terms
    stems: Terms
    numbers: Terms
    times: Terms
    denials: tuple[Terms, ...]
    """The stems of each clause that is negated, led by the one that the negation aims at."""
    whereabouts: tuple[Whereabouts, ...]
    origins: Terms
    is_episode: bool
    """Whether it tells of something that can happen again, such as a run or a visit."""
    is_wish: bool
    phrasing: bytes
    """Hashes of each two neighbouring words, packed."""
    layout: bytes
    """For each stem, a bit for each sentence that it is in."""
    lead: "Statement | None" = None
    """The first of several sentences, if it is short and states something that lasts."""

    @property
    def terms(self) -> Terms:
        return self.names + self.nouns + self.others

    @property
    def topic(self) -> frozenset[str]:
        """The names and nouns of its lead, or of the whole."""
        said = self.lead or self
        return frozenset(said.names + said.nouns)

    @property
    def sentences(self) -> list[set[str]]:
        """The stems of each."""
        placed = list(zip(self.stems, self.layout, strict=True))
        return [{term for term, bits in placed if bits >> at & 1} for at in range(SENTENCES)]


def statement(text: str, written: date) -> Statement:
    parts = clauses(text)
    whole = _stated(parts, written)
    first = [*parts[:1], *takewhile(lambda clause: not _opens_sentence(clause), parts[1:])]
    if len(first) == len(parts) or len(_stems(chain(*first))) > SHORT:
        return whole
    lead = _stated(first, written)
    return whole if lead.is_episode or lead.is_wish else whole._replace(lead=lead)


def _opens_sentence(clause: Clause) -> bool:
    return bool(SENTENCE_END.search(clause[0].token.gap))


def _stated(parts: list[Clause], written: date) -> Statement:
    words = [word for clause in parts for word in clause]
    of_kind: dict[Kind, dict[str, None]] = {kind: {} for kind in Kind}
    for word in words:
        of_kind[word.kind][word.term] = None
    said = {form for word in words for form in (word.key, word.term)}
    keys, moment = ["", *(word.key for word in words), ""], tuple(_moment(words, written))
    times = (*sorted(of_kind[Kind.TIME]), *moment)
    is_unique = not said.isdisjoint(lexicon.UNIQUE) or any(
        before.key in ("seit", "since") and word.kind is Kind.TIME
        for before, word in pairwise(words)
    )
    has_passed = bool(parts) and _has_passed(parts[0])
    return Statement(
        names=tuple(of_kind[Kind.NAME]),
        nouns=tuple(of_kind[Kind.NOUN]),
        others=tuple(of_kind[Kind.OTHER]),
        stems=_stems(words),
        numbers=tuple(sorted(of_kind[Kind.NUMBER])),
        times=times,
        denials=tuple(_denied(part) for part in parts if _is_negated(part)),
        whereabouts=tuple(found for part in parts for found in whereabouts(part)),
        origins=tuple(
            word.term
            for before, word in pairwise(words)
            if before.key in lexicon.ORIGINS and word.kind is Kind.NAME
        ),
        is_episode=bool(moment or ((has_passed or times) and not is_unique)),
        is_wish=not said.isdisjoint(lexicon.WISHES),
        phrasing=array(
            "H", [crc32(" ".join(two).encode()) % 2**16 for two in pairwise(keys)]
        ).tobytes(),
        layout=_layout(parts),
    )


def _has_passed(clause: Clause) -> bool:
    """A participle such as "überarbeitet" or "verdorben" shows only by its place."""
    last = clause[-1]
    is_perfect = last.kind is Kind.OTHER and any(word.key in ("hat", "haben") for word in clause)
    is_perfect = is_perfect and clause[-2].key != "zu" and last.key.endswith(("t", "en"))
    return is_perfect or any(word.is_past for word in clause)


def _stems(words: Iterable[Word]) -> Terms:
    """The user is in nearly every memory, and so tells nothing."""
    return tuple({stem(w.term): None for w in words if w.kind in CONTENT and w.term != USER})


def _layout(parts: list[Clause]) -> bytes:
    bits: dict[str, int] = defaultdict(int)
    sentence = 0
    for clause in parts:
        if bits and _opens_sentence(clause):
            sentence = min(sentence + 1, SENTENCES - 1)
        for term in _stems(clause):
            bits[term] |= 1 << sentence
    return bytes(bits.values())


def _is_negated(clause: Clause) -> bool:
    return any(word.kind is Kind.NEGATION for word in clause)


def _denied(clause: Clause) -> Terms:
    at = next(at for at, word in enumerate(clause) if word.kind is Kind.NEGATION)
    return _stems(clause[at:] + clause[:at][::-1])


def _moment(words: list[Word], written: date) -> Iterator[str]:
    """ "Heute" and "am Montag" mean another day each time that they are said."""
    keys = {word.key for word in words if word.kind is Kind.TIME}
    is_weekly = any(word.key in ("jeden", "jedes", "immer", "every") for word in words)
    if keys & lexicon.DAYS or any(word.term.endswith(" days") for word in words):
        yield written.isoformat()
    elif keys & lexicon.WEEKDAYS and not keys & lexicon.MONTHS and not is_weekly:
        yield f"{written:%G-W%V}"


def whereabouts(clause: Clause) -> Iterator[Whereabouts]:
    verbs = [word for word in clause if _kind_of_place(word)]
    if not verbs or _is_negated(clause) or any(word.term in lexicon.WISHES for word in clause):
        return
    if verbs[0].key == "beschaeftigt" and not any(word.key in lexicon.BEING for word in clause):
        return
    kind = _kind_of_place(verbs[0])
    is_over = any(word.is_past for word in clause) and verbs[0].term not in _MOVING
    is_over &= verbs[0].key not in ("angestellt", "beschaeftigt", "located")
    if is_over and kind not in ("birth", "youth"):
        return
    if places := list(_places(clause, kind)):
        ahead = clause[: clause.index(places[0])]
        if any(word.key in lexicon.INDEFINITE for word in _opening(ahead)):
            return
        for subject in _subjects([word for word in ahead if word not in verbs], kind):
            yield from (Whereabouts(kind, subject, place.term) for place in places)


def _opening(words: list[Word]) -> Iterator[Word]:
    """What stands before the first name or noun."""
    return takewhile(lambda word: word.kind not in (Kind.NAME, Kind.NOUN), words)


def _kind_of_place(word: Word) -> str:
    if word.kind is Kind.NOUN and word.token.capital and not word.key.endswith("ort"):
        return ""
    return lexicon.WHEREABOUTS.get(word.term) or lexicon.WHEREABOUTS.get(word.key, "")


def _places(clause: Clause, kind: str) -> Iterator[Word]:
    """A town has no article. Only a thing's site may be a plain noun, such as "im Keller"."""
    leading = lexicon.TOWARDS | lexicon.ORIGINS if kind == "youth" else lexicon.TOWARDS
    if kind == "site":
        clause = [word for word in clause if word.key not in lexicon.ARTICLES]
    for before, word in pairwise(clause):
        is_named = word.token.capital and before.key not in ("im", "auf", "on")
        is_place = word.kind in (Kind.NAME, Kind.NOUN) and (is_named or kind == "site")
        is_host = before.key == "bei" and kind != "work"
        if before.key in leading and is_place and not is_host and word.key not in lexicon.NO_PLACES:
            yield word


def _subjects(words: list[Word], kind: str) -> list[str]:
    """ "Annas Mutter" is one subject, and "Anna und Lena" are two."""
    words = [
        word
        for before, word in zip([None, *words], words, strict=False)
        if word.kind in (Kind.NAME, Kind.NOUN) and not (before and before.key in lexicon.ORIGINS)
    ]
    if kind == "site" or not words:
        return [" ".join(sorted(word.term for word in words if word.term != USER))] if words else []
    relatives = [word for word in words if word.term in lexicon.RELATIVES]
    names = [word for word in words if word.kind is Kind.NAME]
    if not relatives:
        return [word.term for word in names or words[:1]]
    owners = [word.term for word in names if word.term != USER]
    return [" ".join([*owners, relatives[0].term])]
