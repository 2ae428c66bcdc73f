"""The real server: its start, its memory, and what a curator meets after a pause."""

import gzip
import re
import threading
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import orjson
from django.conf import settings
from django.db import connection

from memory.meaning import imitation
from memory.stores import hashes
from tests.bench.report import Figure
from tests.bench.store import PAGES
from tests.processes import Instance

WORKERS = 2
PAUSE_SECONDS, COUNTED_SECONDS = 60, 10


class Server(Instance):
    """Attached to the size's stores, with default settings."""

    def __init__(self, ollama):
        database = f"{settings.POSTGRES_URL}&dbname={connection.settings_dict['NAME']}"
        self.started = time.monotonic()
        super().__init__(
            workers=WORKERS,
            POSTGRES_URL=database,
            REDIS_URL=settings.REDIS_URL,
            OLLAMA_GPU_URL=ollama,
            PYTHONDONTWRITEBYTECODE="",
        )

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def ask(self, curator, path, data=None):
        """The milliseconds, and the text. Any of the workers may take a new connection."""
        session = curator.browser.cookies[settings.SESSION_COOKIE_NAME]
        headers = {"Cookie": f"{session.key}={session.value}", "Accept-Encoding": "gzip"}
        if path.startswith("/api/"):
            headers = {
                "Authorization": f"Token {curator.token}",
                "Content-Type": "application/json",
            }
        started = time.perf_counter()
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as client:
            client.request("POST" if data else "GET", path, data and orjson.dumps(data), headers)
            response = client.getresponse()
            body = response.read()
        milliseconds = 1000 * (time.perf_counter() - started)
        assert response.status < 300, (response.status, path)
        is_packed = response.getheader("Content-Encoding") == "gzip"
        return milliseconds, (gzip.decompress(body) if is_packed else body).decode()

    def peaks(self):
        web, background = self.peak_megabytes()
        yield Figure.of("a web worker's peak memory", web, "MB", 200)
        yield Figure.of("the background worker's peak memory", background, "MB", 500)

    def peak_megabytes(self):
        """Of the larger web worker and of the background worker, from Linux's /proc."""
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        children = [Path("/proc", pid) for listed in lists for pid in listed.read_text().split()]
        peaks = {False: 0, True: 0}
        for child in children:
            is_background = b"--child" in (child / "cmdline").read_bytes()
            kilobytes = int(re.search(r"VmHWM:\s+(\d+)", (child / "status").read_text())[1])
            peaks[is_background] = max(peaks[is_background], kilobytes / 1000)
        return peaks[False], peaks[True]


def later_start(server, curator):
    yield Figure.of("a later start", time.monotonic() - server.started, "s", 2)
    for name, path in ("page", "memories/"), ("search", f"memories/?q={quote('Gärten')}"):
        milliseconds, _text = server.ask(curator, PAGES + path)
        yield Figure.of(f"its first {name}, asked for at once", milliseconds, "ms")


def after_a_pause(server, curator):
    server.ask(curator, f"{PAGES}counts/")
    time.sleep(PAUSE_SECONDS)
    before = _redis_commands()
    time.sleep(COUNTED_SECONDS)
    rate = (_redis_commands() - before) / COUNTED_SECONDS
    yield Figure.of("Redis, a minute after the last request", rate, "commands/s", 200)
    milliseconds, _text = server.ask(curator, f"{PAGES}memories/")
    yield Figure.of("the first page after that pause", milliseconds, "ms")


def _redis_commands():
    with hashes.connected() as redis:
        return redis.info("stats")["total_commands_processed"]


@contextmanager
def ollama():
    """The URL of a stand-in that answers at once, as the data's vectors were made."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            texts = orjson.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
            vectors = [imitation.embed(text).tolist() for text in texts]
            self.send_response(200)
            self.end_headers()
            self.wfile.write(orjson.dumps({"embeddings": vectors}))

        def log_message(self, *details):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
