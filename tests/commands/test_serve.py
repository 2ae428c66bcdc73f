import os
import shutil
import signal
import socket
import subprocess

from django.contrib.auth.models import User

from memory.stores.models import Entity, ShortTermEntry
from novaberg_admin.accounts import people
from novaberg_admin.embedded.home import Home
from novaberg_admin.embedded.servers import Servers
from novaberg_admin.jobs import worker
from tests import novaberg
from tests.processes import (
    SMALL_DEMO,
    Instance,
    Visitor,
    attached,
    command,
    eventually,
    is_listening,
)


def test_an_embedded_installation_through_its_life(tmp_path):
    """One story, because loading the demo takes a while."""
    home = Home(tmp_path / "home")
    variables = {"NOVABERG_ADMIN_HOME": str(home.path)}
    servers, visitor = Servers(home, durable=True), Visitor()

    with Instance(program=SMALL_DEMO, **variables) as first:
        pair = f"{first.url}/api/v1/pairs/demo/nova"
        assert visitor.ask(first.link).url.endswith("/accounts/password/")
        assert Visitor().ask(first.link).status == 403
        assert command("loginlink", "admin", **variables).stdout.startswith(first.url)
        script = Visitor(command("token", "admin", **variables).stdout.strip())
        refs = [
            script.ask(f"{pair}/memories/?store={store}").json()["results"][0]["ref"]
            for store in ("lzg", "kzg")
        ]
        assert (
            script.ask(f"{pair}/bindings/", {"refs": refs, "add_themes": ["Bleibt"]}).status == 200
        )

        def bound():
            found = script.ask(f"{pair}/memories/?theme=Bleibt").json().get("results", [])
            return sorted(memory["ref"] for memory in found) == sorted(refs)

        os.kill(int((home.path / "postgres.pid").read_text()), signal.SIGKILL)
        os.kill(int((home.path / "redis.pid").read_text()), signal.SIGKILL)
        eventually(bound)
        first.process.kill()
        eventually(lambda: not is_listening(first.port))

    with Instance(first.port, **variables) as second:
        assert bound()
        assert "Traceback" not in second.output
        assert second.press_ctrl_c() == 0
    assert [servers.postgres.is_alive(), servers.redis.is_alive()] == [False, False]

    # Backup and restore, as the manual describes them.
    backup, restored = tmp_path / "backup.tar", tmp_path / "elsewhere"
    subprocess.run(["tar", "-cf", backup, "-C", home.path, "."], check=True)
    shutil.rmtree(home.path)
    restored.mkdir()
    subprocess.run(["tar", "-xpf", backup, "-C", restored], check=True)
    with Instance(first.port, NOVABERG_ADMIN_HOME=str(restored)):
        eventually(bound)
        assert visitor.ask(f"{pair}/changes/").json()["results"]
    assert not Servers(Home(restored), durable=True).postgres.is_alive()
    shutil.rmtree(restored)


def test_two_instances_serve_one_curator(stores, tmp_path):
    node, entry = novaberg.node(), novaberg.short_term(synced=False)
    shared = attached() | {"NOVABERG_ADMIN_SECRET_KEY": "one key for both " * 4}
    homes = [{"NOVABERG_ADMIN_HOME": str(tmp_path / name)} for name in "ab"]
    starting = [Instance(**shared, **home) for home in homes]
    with starting[0] as one, starting[1] as other:
        visitor, script = Visitor(), Visitor(people.new_token(User.objects.get()))
        visitor.ask(one.link)
        binding = {"refs": [f"lzg:{node.pk}", entry.ref], "add_themes": ["Garten"]}
        here, there = (f"{instance.url}/api/v1/pairs/meister/nova" for instance in (one, other))

        def total(pair):
            return visitor.ask(f"{pair}/facets/?theme=Garten").json()["total"]

        assert (total(here), total(there)) == (0, 0)
        change = script.ask(f"{here}/bindings/", binding).json()["change"]
        assert total(there) == 2
        assert script.ask(f"{there}/changes/{change}/undo/", {"": ""}).status == 200
        assert total(here) == 0

        # Whichever of the two was following Redis, the other takes over.
        one.process.kill()
        novaberg.short_term(themen="Garten", synced=False)
        eventually(lambda: total(there) == 1)
    assert not Entity.objects.exists(), "The demo must stay out of an attached store."


def test_the_last_instance_to_stop_leaves_no_copy_of_short_term_memory(stores):
    novaberg.short_term(synced=False)
    with Instance(**attached()):
        eventually(lambda: ShortTermEntry.objects.exists() and worker.is_running())
        assert command("evaluate", **attached()).returncode == 0
        assert ShortTermEntry.objects.count() == 1
    assert ShortTermEntry.objects.count() == 0


def test_a_busy_port_is_one_line(stores):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        result = command("serve", "--port", str(port), **attached())
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert f"port {port}: Address already in use" in line
