"""The product as an operator runs it: in processes of its own."""

import http.cookiejar
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

ROOT = Path(__file__).parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]
SMALL_DEMO = [sys.executable, str(ROOT / "tests/demo/manage.py")]


def attached():
    """The variables that attach a process to the tests' stores, as to a live Novaberg."""
    return {"POSTGRES_URL": settings.POSTGRES_URL, "REDIS_URL": settings.REDIS_URL}


def chromium():
    """Playwright's launch options: the system's browser, if there is one, and no network."""
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    names = ["chromium", "chromium-browser", "google-chrome"]
    return {"args": quiet, "executable_path": next(filter(None, map(shutil.which, names)), None)}


def command(*arguments, **variables):
    return subprocess.run(
        [*MANAGE, *arguments], env=os.environ | variables, capture_output=True, text=True
    )


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return result


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False


class Instance:
    """`serve` on a free port, from its greeting to the end of the `with` block."""

    def __init__(self, port=0, program=MANAGE, workers=1, **variables):
        self._output = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [*program, "serve", "--port", str(port), "--workers", str(workers)],
            env=os.environ | variables,
            cwd=tempfile.gettempdir(),
            stdout=self._output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def __enter__(self):
        try:
            self.link = eventually(self._printed_link)
        except BaseException:
            self.__exit__()
            raise
        self.url = re.match(r"\w+://[^/]+", self.link)[0]
        return self

    def __exit__(self, *failure):
        self.process.terminate()
        self.process.wait(60)
        self._output.close()

    @property
    def output(self):
        return Path(self._output.name).read_text()

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(60)

    def _printed_link(self):
        assert self.process.poll() is None, self.output
        found = re.search(r"^ +(http\S+)\n", self.output, re.MULTILINE)
        return found and found[1]


class Answer(NamedTuple):
    status: int
    text: str
    url: str

    def json(self):
        return json.loads(self.text)


class Visitor:
    """An HTTP client that keeps cookies and follows redirects."""

    def __init__(self, token=None):
        self.headers = {"Authorization": f"Token {token}"} if token else {}
        cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        self._opener = urllib.request.build_opener(cookies, urllib.request.ProxyHandler({}))

    def ask(self, url, data=None):
        return self.send(url, data and json.dumps(data).encode(), "application/json")

    def send(self, url, body, content_type):
        request = urllib.request.Request(url, body, self.headers | {"Content-Type": content_type})
        try:
            response = self._opener.open(request, timeout=60)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return Answer(response.status, response.read().decode(), response.url)
