"""The real Novaberg, run by the rig in the shared folder, and this process attached to it."""

import json
import subprocess
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connections
from django.test import override_settings
from psycopg.conninfo import conninfo_to_dict

from novaberg_admin import cache, probe

_CLONE = Path(__file__).parents[2]
PROGRAM = _CLONE.parent / "shared/novaberg/real/rig"
_LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Novaberg:
    """The rig's calls. Her pair is (meister, nova)."""

    def __init__(self, addresses):
        self._control = addresses["CONTROL_URL"]
        self.variables = {
            name: addresses[name] for name in ("POSTGRES_URL", "REDIS_URL", "OLLAMA_GPU_URL")
        }

    def say(self, text, **perceived):
        """One whole turn. Gives the memories in her prompt, as text."""
        return self._call("say", text=text, **perceived)["memory"]

    def remember(self, text, **perceived):
        """Makes a short-term entry, and gives its key."""
        return self._call("remember", text=text, **perceived)["key"]

    def promote(self):
        self._call("promote")

    def decay(self):
        self._call("decay")

    def recall(self, text, **options):
        return self._call("recall", text=text, **options)

    def recalled_ids(self, text, **options):
        return [node["id"] for node in self.recall(text, **options)["long_term"]]

    def rebuild_edges(self):
        self._call("rebuild-edges")

    def fail(self, **fault):
        """Makes Ollama fail. Without arguments, it works again."""
        self._call("fail", **fault)

    def embed(self, text):
        return self._call("api/embed", model=settings.EMBED_MODEL, input=text)["embeddings"][0]

    def _call(self, name, **body):
        with _LOCAL.open(f"{self._control}/{name}", json.dumps(body).encode(), 600) as answer:
            return json.load(answer)


@contextmanager
def started():
    with subprocess.Popen([PROGRAM], stdout=subprocess.PIPE) as process:
        try:
            yield Novaberg(json.loads(process.stdout.readline()))
        finally:
            process.terminate()


@contextmanager
def attached(novaberg):
    """Point the settings and connections at her stores, in place of the embedded ones."""
    address = conninfo_to_dict(novaberg.variables["POSTGRES_URL"])
    name = address.pop("dbname")
    before = {alias: dict(database) for alias, database in settings.DATABASES.items()}
    _connect(
        {
            alias: {"NAME": name, "OPTIONS": database["OPTIONS"] | address}
            for alias, database in before.items()
        }
    )
    try:
        with override_settings(EMBEDDED=False, **novaberg.variables):
            yield
    finally:
        _connect(before)


def _connect(databases):
    connections.close_all()
    for alias, database in databases.items():
        settings.DATABASES[alias].update(database)
    probe.forget()
    cache.forget_all()
