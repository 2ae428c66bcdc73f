import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import redis

from novaberg_admin.embedded.home import Home
from novaberg_admin.embedded.servers import Servers, running
from novaberg_admin.errors import Unavailable
from tests.processes import MANAGE, eventually


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Too long for a socket, awkward in a URL, and closed to `nobody`."""
    return Home(tmp_path_factory.mktemp("home") / ("Gedächtnis, 100% & mehr " * 5))


def sql(home, statement):
    with psycopg.connect(home.postgres_url) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchone() if cursor.description else None


def alive(home):
    servers = Servers(home, durable=False)
    return [servers.postgres.is_alive(), servers.redis.is_alive()]


def test_the_last_user_stops_the_servers(home):
    with running(home, durable=False):
        with running(home, durable=False):
            assert sql(home, "SELECT lower('MÜLLER')") == ("müller",)
        assert alive(home) == [True, True]
    assert alive(home) == [False, False]


def test_data_survives_killed_servers(home):
    with running(home, durable=False) as servers:
        sql(home, "CREATE TABLE kept AS SELECT 7")
        redis.Redis.from_url(home.redis_url).set("kept", 7)
        servers.postgres.stop(signal.SIGKILL)
        servers.redis.stop(signal.SIGKILL)
    with running(home, durable=False):
        assert sql(home, "TABLE kept") == (7,)
        assert redis.Redis.from_url(home.redis_url).get("kept") == b"7"


def test_the_servers_of_a_killed_user_are_adopted(home):
    script = """
import os, sys
from novaberg_admin.embedded.servers import Home, running
with running(Home(sys.argv[1]), durable=False):
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script, home.path]).returncode == -9
    started = sql(home, "SELECT pg_postmaster_start_time()")
    with running(home, durable=False):
        assert sql(home, "SELECT pg_postmaster_start_time()") == started
    assert alive(home) == [False, False]


def test_a_first_start_may_be_interrupted(tmp_path):
    home = Home(tmp_path)
    starting = subprocess.Popen(
        [*MANAGE, "doctor"],
        env=os.environ | {"NOVABERG_ADMIN_HOME": str(tmp_path)},
        stderr=subprocess.PIPE,
    )
    eventually((tmp_path / "postgres.new/base").exists)
    starting.terminate()
    assert starting.communicate()[1] == b""
    assert alive(home) == [False, False]
    with running(home, durable=False):
        assert sql(home, "SELECT 1") == (1,)


def test_a_server_that_cannot_start_names_its_log(tmp_path):
    (tmp_path / "postgres").mkdir()
    with pytest.raises(Unavailable, match=r"postgres\.log"), running(Home(tmp_path)):
        pass


def test_a_home_that_others_can_write_to_is_refused(tmp_path):
    tmp_path.chmod(0o777)
    with pytest.raises(Unavailable, match="Every user can write"):
        Home(tmp_path).secret_key()


def test_the_secret_key_is_made_once_and_private(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(Home.secret_key, [Home(tmp_path / "new")] * 32))
    assert [len(key) for key in keys] == [64]
    assert stat.S_IMODE((tmp_path / "new/secret-key").stat().st_mode) == 0o600
