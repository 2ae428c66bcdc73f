import csv
import io
import json
import re
from datetime import datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from memory.bundles import export
from memory.bundles.export_formats import as_csv, as_markdown
from memory.query.memories import Memory
from novaberg_admin.errors import Unavailable
from tests import novaberg
from tests.people import signed_in

MOMENT = datetime.fromisoformat("2026-03-31T22:00Z")


def body(person, **query):
    response = person.api("get", "export/", query)
    assert response.status_code == 200
    return b"".join(response.streaming_content).decode()


def table(text, separator=","):
    return list(csv.reader(io.StringIO(text[1:], newline=""), delimiter=separator))


def memory(text):
    return Memory("lzg", 1, "1", "1", MOMENT, None, text, [], None, [], True, *[None] * 5)


@pytest.mark.parametrize(("name", "separator"), [("comma", ","), ("semicolon", ";")])
def test_csv_has_its_umlauts_and_names_its_magnets(curator, name, separator):
    who = novaberg.entity("Jürgen")
    anchor = novaberg.entry(type="erinnerungs_anker", start=MOMENT, precision="day")
    text = 'Grüße; "ja", gern\n- Milch (2 Liter)'
    novaberg.node(text, entity_ids=[who.pk], anchor_id=anchor.pk, themes=["Öl", "Tür"])
    exported = body(curator, separator=name)
    assert exported.startswith("\ufeffref")
    row = dict(zip(*table(exported, separator), strict=True))
    assert (row["text"], row["entities"], row["themes"]) == (text, "Jürgen", "Öl, Tür")
    assert row["time_start"] == "2026-04-01T00:00:00+02:00"


def test_no_column_runs_as_a_formula(curator):
    who = novaberg.entity("@SUM(1)")
    anchor = novaberg.entry("-1+2", details="\t=3")
    novaberg.node("=1+1", entity_ids=[who.pk], anchor_id=anchor.pk, themes=["+1"], emotion="=2")
    cells = {cell for row in table(body(curator)) for cell in row}
    assert {"'=1+1", "'@SUM(1)", "'+1", "'=2", "'-1+2", "'\t=3"} <= cells


@given(st.text('=+-@ a(,;"\n\r\t', max_size=12), st.sampled_from(",;"), st.sampled_from(",;"))
def test_no_formula_appears_under_either_separator(text, written, read):
    exported = "".join(as_csv([[memory(text)]], written))
    assert not [cell for row in table(exported, read) for cell in row if cell.startswith("=")]
    cell = table(exported, written)[1][4]
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert cell.replace("'", "") == text


def test_markdown_shows_markup_as_text(stores):
    text = "<img src=x> ![a](http://b)\n\n# Titel\n1. eins\n    - zwei\n---"
    quoted = re.findall("^> (.*?) *$", "".join(as_markdown([[memory(text)]], "x")), re.MULTILINE)
    assert quoted == [
        r"\<img src=x\> !\[a\](http://b)",
        r"\# Titel",
        r"1\. eins",
        r"\- zwei",
        r"\---",
    ]


def test_every_match_arrives_once_by_short_statements(curator, monkeypatch):
    monkeypatch.setattr(export, "PAGE_SIZE", 4)
    anna = novaberg.entity()
    refs = novaberg.one_of_each(anna)
    novaberg.one_of_each(anna, character_id="aria")
    novaberg.node("Ohne Anna")
    response = curator.page("export/", {"entity": anna.pk, "format": "json"})
    assert 'filename="meister-nova-anna-' in response["Content-Disposition"]
    with CaptureQueriesContext(connection) as later:
        records = json.loads(b"".join(response.streaming_content))
    assert sum("UNION ALL" in query["sql"] for query in later) == 2
    assert [record["ref"] for record in records] == curator.refs(entity=anna.pk)
    assert set(refs.values()) <= {record["ref"] for record in records}
    assert {name for record in records for name in record["entity_names"]} == {"Anna"}


def test_nothing_of_another_pair_is_exported(curator):
    foreign = novaberg.entry("Arias Geheimnis", character_id="aria")
    novaberg.node("Anna war frustriert", character_id="aria")
    novaberg.node("Novas Erinnerung", anchor_id=foreign.pk)
    for name in export.MEDIA_TYPES:
        exported = body(curator, format=name)
        assert "Novas Erinnerung" in exported
        assert not re.search("frustriert|Geheimnis", exported)
    assert signed_in("other", "meister/aria:viewer").api("get", "export/").status_code == 404


def test_an_empty_bundle_and_a_wrong_format(curator):
    assert json.loads(body(curator, format="JSON")) == []
    assert len(table(body(curator))) == 1
    assert "format" in curator.api("get", "export/", {"format": "xls"}).json()
    url = "/api/v1/pairs/meister/nova/export/"
    assert curator.get(url, headers={"Accept": "text/csv"}).status_code == 200


def test_without_redis_an_export_is_refused_unless_it_needs_none(curator, settings, tmp_path):
    novaberg.node(), novaberg.short_term()
    settings.REDIS_URL = f"unix://{tmp_path}/away.sock"
    assert curator.api("get", "export/").status_code == 503
    assert curator.page("export/").status_code == 503
    assert len(table(body(curator, store="lzg"))) == 2


def test_an_export_holds_what_redis_has_even_if_our_copy_lags(curator):
    novaberg.short_term("Ganz frisch", synced=False)
    assert "Ganz frisch" in body(curator)


@pytest.mark.parametrize("name", export.MEDIA_TYPES)
def test_an_export_that_fails_midway_says_so(curator, settings, tmp_path, monkeypatch, name):
    monkeypatch.setattr(export, "PAGE_SIZE", 1)
    novaberg.node(), novaberg.node(), novaberg.short_term()
    response, received = curator.api("get", "export/", {"format": name}), []
    settings.REDIS_URL = f"unix://{tmp_path}/away.sock"
    with pytest.raises(Unavailable):
        received.extend(response.streaming_content)
    assert b"INCOMPLETE" in received[-1]
