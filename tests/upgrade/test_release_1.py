"""Stores written by release 0.1.0, which is taken from the repository's history and run."""

import os
import subprocess
import sys

import pytest

from tests import novaberg
from tests.processes import ROOT, Instance, Visitor, attached, eventually

RELEASE = "7e2a8da"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"This clone's history lacks {RELEASE}.")
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "x"], input=archive.stdout, cwd=folder, check=True)
    return [sys.executable, str(folder / "manage.py")]


class Script:
    """A program that follows the API's manual."""

    def __init__(self, instance, token, pair):
        self.visitor, self.url = Visitor(token), f"{instance.url}/api/v1/pairs/{pair}/"

    def ask(self, path, data=None):
        answer = self.visitor.ask(path if "://" in path else self.url + path, data)
        assert answer.status in (200, 201), answer.text
        return answer.json()

    def all(self, path):
        page = self.ask(f"{path}{'&' if '?' in path else '?'}limit=500")
        results = page["results"]
        while page["next"]:
            page = self.ask(page["next"])
            results += page["results"]
        return results

    def memories(self):
        fields = ["text", "entities", "themes", "timeline", "active"]
        found = self.all("memories/") + self.all("memories/?state=retired")
        return {memory["ref"]: [memory[name] for name in fields] for memory in found}

    def undo(self, change):
        return self.ask(f"changes/{change}/undo/", {"nothing": True})


def token_of(program, variables):
    run = subprocess.run(
        [*program, "token", "admin"], env=variables, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    return run.stdout.strip()


def curate(script):
    """One change of many kinds, and an undo. Gives the ids of those in effect."""
    nodes = [memory["ref"] for memory in script.ask("memories/?store=lzg&limit=3")["results"]]
    [entry] = [memory["ref"] for memory in script.ask("memories/?store=kzg&limit=1")["results"]]
    first, second = (script.ask("entities/", {"name": name}) for name in ("Zenobia", "Zenobie"))
    binding = {"add_entities": [second["id"]], "add_themes": ["Zeppelin"]}
    binding["timeline"] = {"start": "2026-06-01", "precision": "month"}
    script.undo(script.ask("retirements/", {"refs": nodes[:1]})["change"])
    answers = [
        first,
        second,
        script.ask("bindings/", {"refs": [*nodes[:2], entry], **binding}),
        script.ask("themes/merge/", {"sources": ["Zeppelin"], "target": "Luftschiff"}),
        script.ask("retirements/", {"refs": nodes[2:]}),
        script.ask("queue/decisions/", {"refs": nodes[:1], "decision": "later"}),
        script.ask(f"entities/{first['id']}/merge/", {"sources": [second["id"]]}),
    ]
    return [answer["change"] for answer in answers]


def dismiss_one_of_each_kind(script):
    [pair, *_], [cluster, *_] = script.all("entities/duplicates/"), script.all("themes/clusters/")
    [fact, *_], [finding, *_] = (
        script.all("facts/?view=flagged"),
        script.all("health/stale-anchors/"),
    )
    answers = [
        script.ask("entities/distinct/", {"entities": [each["id"] for each in pair["entities"]]}),
        script.ask("themes/distinct/", {"themes": [each["name"] for each in cluster["themes"]]}),
        script.ask(f"facts/{fact['id']}/keep/", {"nothing": True}),
        script.ask("health/stale-anchors/dismissals/", {"findings": [finding["id"]]}),
    ]
    return [answer["change"] for answer in answers]


def test_a_home_opens_whole_and_its_changes_can_be_undone(released, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("NOVABERG_ADMIN_HOME", str(tmp_path_factory.mktemp("home")))
    queues = [
        "entities/duplicates/",
        "themes/clusters/",
        "facts/?view=flagged",
        "health/stale-anchors/",
    ]
    with Instance(program=released) as old:
        token = token_of(released, None)
        script = Script(old, token, "demo/nova")
        original = script.memories()
        changes = dismiss_one_of_each_kind(script) + curate(script)
        curated, journal = script.memories(), script.all("changes/")

    with Instance() as new:
        script = Script(new, token, "demo/nova")
        assert script.memories() == curated
        assert [change["id"] for change in script.all("changes/")] == [c["id"] for c in journal]
        assert script.ask("pending/")["count"] > 1000, "The demo's vectors are converted."
        for change in reversed(changes[4:]):
            script.undo(change)
        assert script.memories() == original
        dismissed = [len(script.all(path)) for path in queues]
        for change in changes[:4]:
            script.undo(change)
        assert [len(script.all(path)) for path in queues] == [count + 1 for count in dismissed]


def test_an_attached_schema_opens_and_what_it_left_behind_is_renewed(released, untouched):
    for text in ("Anna mag Tee.", "Der Hund hinkt.", "Die Miete steigt."):
        novaberg.node(text)
    novaberg.short_term()
    database, url = untouched()
    variables = attached() | {"POSTGRES_URL": url}
    with Instance(program=released, **variables) as old:
        token = token_of(released, os.environ | variables)
        script = Script(old, token, "meister/nova")
        original = script.memories()
        changes = curate(script)
        curated = script.memories()

    def reasons():
        return database.execute("SELECT verbindungs_gruende FROM lzg_kanten").fetchall()

    assert reasons() == []
    with Instance(**variables) as new:
        script = Script(new, token, "meister/nova")
        assert script.memories() == curated
        assert eventually(reasons) == [(["entitaet", "themen"],)] * 2
        for change in reversed(changes):
            script.undo(change)
        assert script.memories() == original
        eventually(lambda: not reasons())
