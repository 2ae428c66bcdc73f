import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.query.search import highlighted, patterns
from novaberg_admin.markup import in_one_line, rendered, stripped
from novaberg_admin.templatetags.markup import excerpt

PIECES = [
    *(
        "<script>",
        "<img src=x onerror=a>",
        "![a](http://b/c.png)",
        "[a](javascript:b)",
        "<http://b>",
    ),
    *('[a](http://b/" onclick="c)', "[a](/logout/)", '```a" style="b\n', "|a|\n|:-:|\n", "&lt;"),
    *("# ", "**", "`", "\n", "\n\n", "- ", "3. ", "> ", "a"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_only_harmless_tags_and_attributes_come_out(text):
    harmless = "p|br|strong|em|code|pre|ul|ol|li|blockquote|hr|table|thead|tbody|tr|th|td|a"
    attribute = r'(?:class|title|rel|start|value)="[^"]*"|href="https?://[^"]*"'
    for tag in re.findall("<[^>]*>", rendered(text)):
        assert re.fullmatch(rf"</?(?:{harmless})(?: (?:{attribute}))*>", tag)


@pytest.mark.parametrize(
    "text",
    [
        "Lehrer*innen und Schüler*innen",
        "2*3*4 ist 2 * 12",
        "snake_case_name in C:\\*",
        "#urlaub bei -5 Grad",
        "<b>&amp;</b>",
        "[1]: eine Fußnote",
    ],
)
def test_what_only_resembles_markdown_stays(text):
    assert stripped(text) == text
    assert not re.search("<(?!/?p>)", rendered(text))


def test_a_list_keeps_its_own_numbers():
    text = "3. Mai: **Ulm**\n7. Juni: ![Rom](http://b/c.png)"
    assert stripped(text) == "3. Mai: Ulm\n7. Juni: Rom"
    assert '<li value="7">Juni: Rom</li>' in rendered(text)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Mit `restic check` prüfen", "Mit restic…"),
        ("**Die Wiedervorlagen** ruhen", "Die Wiedervorlagen…"),
        ("Die Wiedervorlagen", "Die Wiedervorlagen"),
        ("Äpfel,  Birnen", "Äpfel…"),
        ("x" * 99, "xxxxxxxx…"),
    ],
)
def test_an_excerpt_has_no_markdown_and_ends_with_a_whole_word(text, shown):
    assert excerpt(text, 8) == shown


def test_an_excerpt_around_a_match_begins_and_ends_with_whole_words():
    text = f"{'Gartenhaus ' * 20}Anna{' Gartenhaus' * 20}"
    assert highlighted(text, patterns("anna"), 64) == (
        f"…Gartenhaus <mark>Anna</mark>{' Gartenhaus' * 5}…"
    )


def test_lines_stay_apart_in_a_row():
    shown = in_one_line("# Plan\nEs fehlt:\n- Schild\n- Saft\n\nDann los.\nEnde")
    assert " ".join(shown.split()) == "Plan · Es fehlt: – Schild – Saft · Dann los. Ende"
