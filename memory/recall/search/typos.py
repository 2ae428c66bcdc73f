"""The word that was meant: one that the pair's memories hold, a single slip away."""

from collections import Counter
from dataclasses import replace
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from memory.query import search
from memory.query.filters import Filters
from memory.query.models import Words
from memory.query.selection import Selection
from memory.query.shortlist import mark, shortlist
from memory.query.terms import LONGEST_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import fetch
from novaberg_admin.language.dictionary import lemmas
from novaberg_admin.language.folding import fold
from novaberg_admin.language.tokens import WORD, key_of

SHORTEST, LONGEST = 4, 40
MOST_TYPOS = 2
MOST_TEXTS = 1000
LONGEST_TEXT = 5000

# One look for each spelling. For all at once, PostgreSQL would read the whole table.
_INDEXED = f"""
    SELECT store, number FROM unnest(%s::tsquery[]) asked, LATERAL (
        WITH found AS MATERIALIZED (
            SELECT store, number FROM {Words._meta.db_table} WHERE terms @@ asked
        ) SELECT * FROM found LIMIT {MOST_TEXTS}
    ) some_found
"""


def corrected(access: Access, filters: Filters) -> str:
    """The query itself, if nothing in it looks like a typo."""
    words = search.words(filters.q)
    doubted = [word for word in words if _is_doubtful(word.plain)][:MOST_TYPOS]
    meant = {word.typed: _meant(access, replace(filters, q=""), word) for word in doubted}
    if all(typed == other for typed, other in meant.items()):
        return filters.q
    return " ".join(meant.get(word.typed, word.typed) for word in words)


def _is_doubtful(key: str) -> bool:
    is_word = key.isascii() and key.isalpha() and SHORTEST <= len(key) <= LONGEST
    return is_word and not lemmas(key) and not lemmas(key, english=True)


def _meant(access: Access, filters: Filters, word: search.Word) -> str:
    spellings = Counter(WORD.findall(" ".join(_texts(access, filters, word))))
    close = [
        (slips, -count, spelling)
        for spelling, count in spellings.items()
        if (slips := _slips(word, spelling)) <= 1
    ]
    slips, _count, spelling = min(close, default=(0, 0, ""))
    return spelling if slips else word.typed


def _slips(word: search.Word, spelling: str) -> int:
    """Counted before folding too, where a slip on "ü" is one and not two."""
    as_typed = OSA.distance(word.typed.lower(), spelling.lower(), score_cutoff=1)
    return min(as_typed, OSA.distance(word.plain, key_of(spelling), score_cutoff=1))


def _texts(access: Access, filters: Filters, word: search.Word) -> list[str]:
    """Those that the index suggests. Of a store that has none yet, the newest."""
    shortlists = shortlist(word.typed)
    asked = [" | ".join(mark(store) + each for store in shortlists) for each in _beginnings(word)]
    for store, number in fetch(_INDEXED, [asked]) if shortlists else ():
        shortlists[store].append(number)

    def suggested(carrier: Carrier) -> str | None:
        if (ids := shortlists.get(carrier.name)) is None:
            return "true"
        return f"id = ANY('{{{','.join(map(str, ids))}}}'::bigint[])" if ids else None

    selection = Selection(access, filters, suggested)
    if not (rows := selection.rows("written_at, title, text")):
        return []
    sql = f"""SELECT left(concat_ws(' ', title, text), {LONGEST_TEXT}) FROM ({rows}) m
        ORDER BY written_at DESC LIMIT {MOST_TEXTS}"""
    return [text for (text,) in fetch(sql, selection.params)]


def _beginnings(word: search.Word) -> set[str]:
    """The index holds a word's first letters. These are the ones that it may have been."""
    letters, meant = ["", *ascii_lowercase, *"äöüß"], set()
    for typed in {word.plain, word.typed.lower()}:
        for at in range(min(len(typed), LONGEST_TERM) + 1):
            head, tail = typed[:at], typed[at:]
            meant.add(head + tail[1:2] + tail[:1] + tail[2:])
            meant.update(head + letter + rest for letter in letters for rest in (tail, tail[1:]))
    return {key[:LONGEST_TERM] for key in map(fold, meant) if key.isalpha()}
