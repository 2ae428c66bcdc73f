"""A real server process, and clients that are slow or unusual."""

import json
import socket
import time
from contextlib import ExitStack
from http.client import HTTPConnection

from django.test import RequestFactory

from memory.bundles import export
from novaberg_admin.accounts import people
from novaberg_admin.errors import Unavailable
from novaberg_admin.serving.front import Front
from tests import novaberg
from tests.people import signed_in
from tests.processes import Instance, Visitor, attached, eventually

PAIR = "/api/v1/pairs/meister/nova"


def begun(port, request):
    """A connection that has sent this, and reads next to nothing."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    client.settimeout(30)
    client.connect(("127.0.0.1", port))
    client.sendall(request.replace("\n", "\r\n").encode())
    return client


def test_no_client_holds_up_the_others_or_ctrl_c(stores):
    node = novaberg.node()
    for _each in range(40):
        novaberg.node("Tee " * 50_000)
    with Instance(**attached()) as instance, ExitStack() as clients:
        token = people.new_token(people.find("admin"))
        head = f"HTTP/1.1\nHost: localhost\nAuthorization: Token {token}\n"
        form = "Content-Type: application/x-www-form-urlencoded"
        form += f"\nCookie: novaberg_admin_csrf={'a' * 32}"
        half_sent = f"POST /accounts/login/ {head}{form}\nContent-Length: 99\n\nusername="
        for _each in range(24):
            clients.enter_context(begun(instance.port, half_sent))
            assert Visitor().ask(f"{instance.url}/healthz").status == 200
        for _each in range(7):
            paused = begun(instance.port, f"GET {PAIR}/export/?format=json {head}\n")
            assert clients.enter_context(paused).recv(12) == b"HTTP/1.1 200"
        assert Visitor(token).ask(f"{instance.url}{PAIR}/memories/?limit=1").status == 200

        chunked = HTTPConnection("127.0.0.1", instance.port)
        body = json.dumps({"refs": [f"lzg:{node.pk}"], "add_themes": ["Garten"]}).encode()
        headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        chunked.request("POST", f"{PAIR}/bindings/", iter([body[:9], body[9:]]), headers)
        assert (chunked.getresponse().status, novaberg.fresh(node).themes) == (200, ["Garten"])

        begun(instance.port, half_sent).close()
        huge = f"POST {PAIR}/bindings/ {head}Content-Length: {10**9}\n\n"
        assert clients.enter_context(begun(instance.port, huge)).recv(12) == b"HTTP/1.1 413"

        pressed = time.monotonic()
        assert instance.press_ctrl_c() == 0
        assert time.monotonic() - pressed < 4, "It waited for its clients."
        assert "Traceback" not in instance.output


def test_an_export_that_fails_midway_is_refused(stores, monkeypatch):
    def failing(*arguments):
        yield b"[{}"
        raise Unavailable("Redis left.")

    novaberg.node()
    monkeypatch.setattr(export, "as_json", failing)
    signed_in("root", superuser=True)
    token = people.new_token(people.find("root"))
    request = RequestFactory(SERVER_NAME="localhost").get(
        f"{PAIR}/export/?format=json", headers={"Authorization": f"Token {token}"}
    )
    statuses = []
    body = Front()(request.environ, lambda status, headers: statuses.append(status))
    assert statuses == ["503 Service Unavailable"]
    assert json.loads(b"".join(body)) == {"detail": "Redis left."}


def test_of_two_starts_at_once_one_refuses(stores):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    both = [Instance(port, **attached()) for _each in range(2)]
    with ExitStack() as stack:
        for each in both:
            stack.push(each)
        (refused,) = eventually(lambda: [each for each in both if each.process.poll()])
        assert "Address already in use" in refused.output
        both.remove(refused)
        eventually(lambda: "is running" in both[0].output)
