"""The German catalogue is complete, and the pages use it. `make messages` brings it up to date."""

import ast
import gettext
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.utils import translation
from django.utils.html import escape

from tests import novaberg
from tests.processes import ROOT
from tests.urls import populate

CATALOGUE = Path("novaberg_admin/locale/de/LC_MESSAGES/django.po")
FIELD = re.compile(r'^(msg\S+) ((?:".*"\n?)+)', re.M)
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[.\d]*[sdf%]|</?\w+>")
TYPED_NUMBER = re.compile(r'inputmode="decimal"[^>]*')  # A text field, which reads a comma too.
DECIMAL_COMMA = re.compile(r'\b(?:value|min|max|step|c?[xy]|r|width|height)="-?\d+,\d+%?"')


@dataclass
class Message:
    key: str
    english: list
    german: list
    fuzzy: bool


pytestmark = pytest.mark.slow


def read(root):
    messages = []
    for block in (root / CATALOGUE).read_text(encoding="utf-8").split("\n\n")[1:]:
        fields = {name: ast.literal_eval(f"({text})") for name, text in FIELD.findall(block)}
        messages.append(
            Message(
                key="\x04".join(fields[name] for name in ("msgctxt", "msgid") if name in fields),
                english=[text for name, text in fields.items() if name.startswith("msgid")],
                german=[text for name, text in fields.items() if name.startswith("msgstr")],
                fuzzy=bool(re.search(r"^#,.* fuzzy", block, re.M)),
            )
        )
    return messages


@pytest.fixture(scope="module")
def messages():
    return read(ROOT)


@pytest.fixture(autouse=True)
def _back_to_english():
    """The test client leaves a request's language active in this thread."""
    yield
    translation.deactivate()


def test_every_message_is_translated(messages):
    assert [one.key for one in messages if one.fuzzy or not all(one.german)] == []


def test_placeholders_and_tags_match(messages):
    for one in messages:
        for english, german in zip(one.english, one.german, strict=True):
            assert sorted(PLACEHOLDER.findall(german)) == sorted(PLACEHOLDER.findall(english))


def test_the_compiled_catalogue_is_current(messages):
    with (ROOT / CATALOGUE).with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for one in messages:
        if len(one.english) == 1:
            assert [compiled.gettext(one.key)] == one.german
        else:
            assert [compiled.ngettext(one.key, one.english[1], n) for n in (1, 2)] == one.german


@pytest.mark.skipif(not shutil.which("xgettext"), reason="GNU gettext isn't installed")
def test_the_catalogue_holds_every_string_of_the_source(messages, tmp_path):
    for name in "memory", "novaberg_admin", "templates", "timeline":
        unneeded = shutil.ignore_patterns("__pycache__", "static", "django.?o")
        shutil.copytree(ROOT / name, tmp_path / name, ignore=unneeded)
    command = [sys.executable, "-m", "django", "makemessages", "--locale", "de"]
    subprocess.run(command, cwd=tmp_path, check=True)

    known = {(one.key, *one.english) for one in messages}
    assert [one.key for one in read(tmp_path) if (one.key, *one.english) not in known] == []


def test_the_browsers_language_decides(curator):
    assert "All memories" in curator.page("memories/").text
    curator.defaults["HTTP_ACCEPT_LANGUAGE"] = "de-AT,de;q=0.9,en;q=0.5"
    page = curator.page("memories/").text
    assert '<html lang="de">' in page
    assert "Alle Erinnerungen" in page


def test_the_switch_overrides_the_browser(curator):
    curator.defaults["HTTP_ACCEPT_LANGUAGE"] = "en"
    for language, words in ("de", "Neuer Eintrag"), ("en", "New entry"):
        switch = {"language": language, "next": "/p/meister/nova/timeline/"}
        assert words in curator.post("/language/", switch, follow=True).text


def test_stored_emotions_are_shown_by_their_label(curator):
    node = novaberg.node("Der Zug fiel aus.", emotion="aerger")
    curator.defaults["HTTP_ACCEPT_LANGUAGE"] = "de"
    for path in f"memories/lzg:{node.pk}/", "facets/", "memories/?emotion=aerger":
        assert "Ärger" in curator.page(path).text


def test_no_page_keeps_english_or_a_decimal_comma_in_an_attribute(curator, messages):
    """Each page is asked for in English first, as a cache might keep that."""
    phrases = [one.key for one in messages if " " in one.key and one.german[0] != one.key]
    english = {spelling for phrase in phrases for spelling in (phrase, escape(phrase))}
    urls = [url for url in populate("Garten", shared=True).urls() if url.startswith("/p/")]
    pages = {}
    for url in urls:
        response = curator.get(url)
        if response.status_code == 200 and "html" in response["Content-Type"]:
            pages[url] = curator.get(url, headers={"Accept-Language": "de"}).text

    assert "Abklingfaktor" in pages["/p/meister/nova/emotions/what-if/"]
    assert {url: DECIMAL_COMMA.findall(TYPED_NUMBER.sub("", p)) for url, p in pages.items()} == {
        u: [] for u in pages
    }
    assert {words for words in english for page in pages.values() if words in page} == set()
