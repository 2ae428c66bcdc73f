"""Times: the phrases of the text, each with the timeline entries that it may mean."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Q
from django.utils.translation import gettext as _

from memory.butler.names import vocabulary
from memory.butler.queue import MEMORY_STORES
from memory.butler.suggestions.entities import on_neighbours
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.related import Magnets
from memory.butler.suggestions.suggestion import Span, TimeSuggestion
from memory.ui.rows import time_label
from novaberg_admin.language import endings
from novaberg_admin.language.tokens import words
from timeline import anchors
from timeline.dates.phrases import Phrase
from timeline.models import Entry
from timeline.periods import Period, day_start
from timeline.types import ANCHOR, YEARLY_TYPES

MOST_PHRASES = 5
MOST_ENTRIES = 2
MOST_CANDIDATES = 300
SHORTEST_PART, DISTINCTIVE = 5, 11
"""Letters: of a word within a compound, and of one that alone points to an entry."""
NEAR = timedelta(days=60)
OCCASIONS = re.compile("geburtstag|jahrestag|hochzeitstag|birthday|anniversary", re.IGNORECASE)


def said(evidence: Evidence) -> Iterator[TimeSuggestion]:
    for phrase in evidence.phrases[:MOST_PHRASES]:
        # In "Chor 2019", the year may be a part of an entity's name.
        names = (mention.span for mention in evidence.mentions if mention.doubt is None)
        if not any(_holds(name, phrase.spans[0]) for name in names):
            yield from _options(evidence, phrase)


def _holds(outer: Span, inner: Span) -> bool:
    return outer != inner and outer[0] <= inner[0] and inner[1] <= outer[1]


def _options(evidence: Evidence, phrase: Phrase) -> Iterator[TimeSuggestion]:
    period, quoted = phrase.period, {"words": evidence.quote(*phrase.spans)}
    # A date in a paper or a file is what the text is about, and seldom when it belongs.
    sure = phrase.sure and evidence.memory.carrier in MEMORY_STORES
    rows = _entries_at(evidence, period)
    entries = [entry for entry in rows if entry.type != ANCHOR]
    meant = [one for one in entries + _yearly_at(evidence, period) if _shared_words(evidence, one)]
    meant = meant or [entry for entry in entries if period.timed and entry.start == period.start]
    # An appointment within "next week" is a narrower claim than the text makes.
    settles = len(meant) == 1 and (period.first_day == period.last_day or meant[0].period == period)
    others = [entry for entry in entries if entry not in meant]
    same = [entry for entry in others if entry.period == period]

    def offer(entry: Entry, reason: str, sure: bool = False) -> TimeSuggestion:
        return for_entry(entry, reason % quoted, sure, phrase.spans)

    for entry in meant[:MOST_ENTRIES]:
        yield offer(entry, _("“%(words)s” fits this entry of the timeline"), sure and settles)
    at_that_time = _("“%(words)s”: the timeline has this at that time")
    yield from (offer(entry, at_that_time) for entry in same[:1])
    anchor = next((row for row in rows if row.type == ANCHOR and row.period == period), None)
    yield TimeSuggestion(
        period=period,
        entry_id=anchor.pk if anchor else None,
        label=period.label,
        reason=_("“%(words)s” is in the text") % quoted,
        sure=sure and not meant,
        spans=phrase.spans,
    )
    if period.first_day == period.last_day and not meant:
        yield from (offer(entry, at_that_time) for entry in others[:1])


def _entries_at(evidence: Evidence, period: Period) -> list[Entry]:
    """Those that lie within the period's days or around them, and an anchor that begins with it."""
    first = day_start(period.first_day)
    during = Q(start__gte=first) | Q(end__gt=first)
    rows = Entry.objects.of(evidence.access).filter(during, active=True, start__lt=period.until)
    rows = rows.filter(~Q(type=ANCHOR) | Q(start=period.start)).order_by("start", "pk")
    return [entry for entry in rows[:MOST_CANDIDATES] if entry.period.overlaps(period)]


def _yearly_at(evidence: Evidence, period: Period) -> list[Entry]:
    """Birthdays and anniversaries that fall on the day, if the text speaks of one."""
    if period.first_day != period.last_day or not OCCASIONS.search(evidence.text):
        return []
    rows = Entry.objects.of(evidence.access).filter(type__in=YEARLY_TYPES, active=True)
    rows = rows.filter(start__month=period.start.month, start__year__lt=period.start.year)
    return [entry for entry in rows if entry.period.in_year(period.start.year).overlaps(period)]


def titled(evidence: Evidence) -> Iterator[TimeSuggestion]:
    """A text without a date may still speak of an entry: "vor der Zahnreinigung"."""
    if evidence.phrases:
        return
    written = evidence.memory.written_at
    rows = Entry.objects.of(evidence.access).filter(active=True).exclude(type=ANCHOR)
    rows = rows.filter(start__range=(written - NEAR, written + NEAR)).order_by("start")
    # A name alone would tie each memory of Anna to each meeting with her.
    names = {mention.span for mention in evidence.mentions if mention.doubt is None}
    found = [
        (entry, spans)
        for entry in rows[:MOST_CANDIDATES]
        if set(spans := _shared_words(evidence, entry)) - names
        and (evidence.is_short or _names_most(evidence, entry))
    ]
    found.sort(key=lambda one: (-len(one[1]), abs(one[0].start - written)))
    for entry, spans in found[:MOST_ENTRIES]:
        reason = _("“%(words)s” fits this entry of the timeline")
        yield for_entry(entry, reason % {"words": evidence.quote(*spans)}, spans=spans)


def _shared_words(evidence: Evidence, entry: Entry) -> tuple[Span, ...]:
    """Where the text has a telling word of the title, alone or within a compound."""
    title = _telling(entry)
    return tuple(
        span for key, span in evidence.telling.items() if any(_alike(key, own) for own in title)
    )


def _names_most(evidence: Evidence, entry: Entry) -> bool:
    """A long text may have "Arbeit" in passing, and not mean "Agentur für Arbeit"."""
    title = _telling(entry)
    named = [own for own in title if any(_holds_word(key, own) for key in evidence.telling)]
    return 2 * len(named) > len(title) or any(len(own) >= DISTINCTIVE for own in named)


def _telling(entry: Entry) -> list[str]:
    return list(filter(vocabulary.is_telling, words(entry.title)))


def _alike(one: str, other: str) -> bool:
    return _holds_word(one, other) or _holds_word(other, one)


def _holds_word(long: str, short: str) -> bool:
    """A "Zahnreinigung" is a "Reinigung", but a "Lastenrad" has nothing to do with "Lasten"."""
    before, found, after = long.partition(short)
    if not found or len(short) < SHORTEST_PART:
        return long in (short, f"{short}s")
    is_occasion = not before and after.endswith(tuple(vocabulary.OCCASIONS))
    return is_occasion or after in ("", *endings.NOUN)


def for_entry(
    entry: Entry, reason: str, sure: bool = False, spans: tuple[Span, ...] = ()
) -> TimeSuggestion:
    return TimeSuggestion(
        period=entry.period,
        entry_id=entry.pk,
        is_anchor=entry.type == ANCHOR,
        label=time_label(entry),
        reason=reason,
        sure=sure,
        spans=spans,
    )


def anchors_of(evidence: Evidence, group: list[Magnets]) -> Counter[Entry]:
    """The active entries that a group hangs on, after any moves."""
    pointers = [other.anchor_id for other in group if other.anchor_id]
    entries = anchors.resolve(evidence.access, set(pointers))
    return Counter(entries[p] for p in pointers if p in entries and entries[p].active)


def related(evidence: Evidence) -> Iterator[TimeSuggestion]:
    """A group's time is that of its majority."""
    in_turn = anchors_of(evidence, evidence.same_turn)
    for entry, number in in_turn.most_common(1):
        if 2 * number > in_turn.total():
            yield for_entry(entry, _("Bound in the same turn"))
    total = len(evidence.neighbours)
    dated = [other for other in evidence.neighbours if other.anchor_id]
    if 2 * len(dated) <= total:
        return
    for entry, number in anchors_of(evidence, dated).most_common(1):
        if 2 * number > total:
            yield for_entry(entry, on_neighbours(number, total))
