from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.butler.cases import cases, expected, first_suggestion
from timeline.dates.phrases import find_phrases, lexicon

WEDNESDAY = datetime.fromisoformat("2026-05-20T19:00+02:00")
GERMAN_MONTHS = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
quick = settings(max_examples=60, deadline=None, derandomize=True)
moments = st.datetimes(datetime(1995, 1, 1), datetime(2060, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001


def test_the_first_suggestion_is_the_labelled_one():
    wrong = {
        case["text"]: (found, expected(case))
        for case in cases("time-phrases.tsv")
        if (found := first_suggestion(case)) != expected(case)
    }
    assert wrong == {}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Anna war gestern frustriert.", ["gestern"]),
        ("Grüße: Übermorgen um halb drei geht es los.", ["Übermorgen um halb drei"]),
        ("U\u0308bermorgen geht es los.", ["U\u0308bermorgen"]),
        ("Morgen holt Anna ihr Auto um 15 Uhr ab.", ["Morgen", "15 Uhr"]),
        ("🌱 Vom 4. bis zum 9. August ist frei.", ["4. bis zum 9. August"]),
    ],
)
def test_a_phrase_points_at_its_words(text, words):
    assert [text[a:b] for a, b in find_phrases(text, WEDNESDAY)[0].spans] == words


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Gestern war Anna da, und morgen kommt Hans.", [19, 21]),
        ("Nächsten Freitag kommt Hans.", [22, 29]),
        ("Zahnarzt Freitag", [22, 15]),
        ("The meeting was moved from Monday to Tuesday.", [25, 26]),
    ],
)
def test_rivals_are_all_offered_and_none_is_sure(text, days):
    found = find_phrases(text, WEDNESDAY)
    assert [(p.period.start.day, p.sure) for p in found] == [(day, False) for day in days]


HABITS = [
    "Ute hat am Dienstag Chorprobe, seit Jahren.",
    "Er schläft am Wochenende aus.",
    "Am Dienstag um 19 Uhr hat Ute Chorprobe.",
    "An Weihnachten gibt es Gans.",
    "Im Mai blüht der Flieder.",
    "Jedes Jahr am 3. Mai fährt er nach Ulm.",
    "Früher ging er am Sonntag in die Kirche.",
    "Er will am Sonntag laufen, wie immer.",
    "Am Sonntag wird bei ihnen ausgeschlafen.",
    "Er ging am Sonntag gern spazieren.",
    "Am ersten des Monats zahlt er Miete.",
    "She has choir on Tuesday.",
    "He used to swim on Friday.",
]
PARTLY_READ = [
    "Kirchweih 2019 hat er sie kennengelernt.",
    "They met at midsummer 2019.",
    "Kurz vor Ostern war er krank.",
    "Am Vorabend von Ostern war er krank.",
    "Er kam am 31. Juni 2025.",
    "Er kam gestern um 25 Uhr.",
    "Er war am zweiten Mai-Wochenende dort.",
    "Die Feier war am Freitag, 3. März 2025.",
    "Er kam am Freitag darauf.",
    "He will call tomorrow at 3pm EST.",
    "Er kam vor 2 Jahren, 1 Monat und 21 Tagen.",
    "Der Beleg war vom 3. Juni-19.",
]


@pytest.mark.parametrize("text", HABITS + PARTLY_READ)
def test_a_habit_or_a_partly_read_phrase_is_never_sure(text):
    assert not any(phrase.sure for phrase in find_phrases(text, WEDNESDAY))


@pytest.mark.parametrize(
    "text",
    [
        "Am Freitag war er im Kino.",
        "Am Freitag will er ins Kino.",
        "Gestern hat er 3 Äpfel gekauft.",
        "Er kaufte gestern drei Äpfel.",
        "Er zog 2019 nach Ulm.",
        "The plumber is coming on Friday.",
        "Am zweiten neunten um elf Uhr ist die Abnahme.",
    ],
)
def test_a_single_event_is_sure(text):
    assert [phrase.sure for phrase in find_phrases(text, WEDNESDAY)] == [True]


def test_one_time_said_twice_is_sure():
    [phrase] = find_phrases("Anna kam gestern. Gestern war es warm.", WEDNESDAY)
    assert phrase.sure


def test_hours_are_counted_across_a_clock_change():
    written = datetime.fromisoformat("2026-03-29T03:30+02:00")
    [phrase] = find_phrases("Vor 60 Minuten rief Anna an.", written)
    assert written - phrase.period.start == timedelta(hours=1)


@quick
@given(moments, st.dates(date(1900, 1, 1), date(2100, 1, 1)))
def test_a_full_date_is_read_in_every_spelling(written, day):
    month = GERMAN_MONTHS.split()[day.month - 1]
    for text in (
        f"Das ist am {day.day}.{day.month}.{day.year} in Ulm.",
        f"Das ist am {day.day}. {month} {day.year}.",
        f"It is on {day:%B} {day.day}, {day.year}.",
        f"It is on {day.isoformat()}.",
    ):
        assert [p.period.first_day for p in find_phrases(text, written)] == [day], text


@quick
@given(moments, st.sampled_from(["am Freitag", "im März", "am 3. Juni", "an Ostern", "am 31."]))
def test_the_tense_gives_the_direction(written, phrase):
    past = find_phrases(f"Anna war {phrase} in Ulm.", written)[0].period
    future = find_phrases(f"Anna fährt {phrase} nach Ulm.", written)[0].period
    assert past.start <= written < future.until


ODD = "0 1 3. 24 31. 99 9999 0000 1:30 30.2. 1/0 uhr pm halb ostern war of the - ' , . ² ٣ \x00"
USUAL = "3 12 29. 2026 um am im in vor nach bis letzten tag Mai Freitag"
fragments = st.one_of(
    st.sampled_from(words) for words in (list(lexicon.SYMBOLS), ODD.split(), USUAL.split())
)


@settings(quick, max_examples=250)
@given(st.lists(fragments, max_size=10).map(" ".join) | st.text(), moments)
def test_any_text_gives_valid_phrases(text, written):
    for phrase in find_phrases(text, written):
        assert phrase.period.start < phrase.period.until
        assert all(0 <= start < end <= len(text) for start, end in phrase.spans)


def test_a_chain_of_phrases_nests_no_deeper_than_a_few():
    assert find_phrases("the day after " * 2000 + "tomorrow", WEDNESDAY)
    assert find_phrases("Montag bis " * 2000 + "Freitag", WEDNESDAY)


def test_a_block_of_code_names_no_time():
    text = "```sh\njournalctl --since today\n```\nDas hat gestern geholfen."
    [phrase] = find_phrases(text, WEDNESDAY)
    assert ([text[a:b] for a, b in phrase.spans], phrase.sure) == (["gestern"], True)
