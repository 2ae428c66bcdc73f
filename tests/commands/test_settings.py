import logging
import socket

import pytest
from django.conf import settings
from django.db import DataError

from novaberg_admin import environment
from novaberg_admin.database import fetch
from novaberg_admin.errors import Invalid
from novaberg_admin.logs import DiscreetFormatter
from tests.processes import attached, command


def assert_one_line(result, cause):
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert cause in result.stderr


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_redis_alone_is_refused():
    assert_one_line(command("doctor", REDIS_URL=settings.REDIS_URL), "without POSTGRES_URL")


def test_an_unreachable_database_is_one_line(closed_port):
    result = command("doctor", POSTGRES_URL=f"postgresql://ki:geheim@127.0.0.1:{closed_port}/ki")
    assert_one_line(result, "Connection refused")
    assert "geheim" not in result.stderr


def test_a_failed_download_is_one_line(closed_port, tmp_path):
    offline = dict.fromkeys(["https_proxy", "HTTPS_PROXY"], f"http://127.0.0.1:{closed_port}")
    offline |= {"no_proxy": "", "NO_PROXY": ""}
    folders = {f"NOVABERG_ADMIN_{name}": str(tmp_path / name) for name in ("HOME", "CACHE")}
    result = command("doctor", **offline, **folders)
    progress, failure = result.stderr.splitlines()
    assert (result.returncode, progress[:11]) == (1, "Downloading")
    assert "failed" in failure


@pytest.mark.parametrize(
    ("read", "value", "named"),
    [
        (environment.postgres_connection, "mysql://ki:geheim@db/ki", "POSTGRES_URL"),
        (environment.redis_url, "geheim@redis:6379", "REDIS_URL"),
        (environment.public_address, "memory.example.org", "NOVABERG_ADMIN_URL"),
        (environment.public_address, "https://example.org/memory", "NOVABERG_ADMIN_URL"),
        (environment.time_zone, "Berlin", "TIMEZONE"),
        (environment.time_zone, "Europe", "TIMEZONE"),
    ],
)
def test_a_mistyped_setting_is_named(read, value, named):
    with pytest.raises(Invalid, match=named) as refusal:
        read(value)
    assert "geheim" not in refusal.value.message


def test_a_mistyped_switch_does_not_pass_for_off(monkeypatch):
    monkeypatch.setenv("SWITCH", " True")
    assert environment.switch("SWITCH")
    monkeypatch.setenv("SWITCH", "ja")
    with pytest.raises(Invalid, match="SWITCH must be true or false"):
        environment.switch("SWITCH")


def test_the_deployment_checks_pass_behind_an_https_proxy(stores):
    variables = attached() | {"NOVABERG_ADMIN_URL": "https://memory.example.org"}
    variables["DJANGO_ALLOW_ASYNC_UNSAFE"] = ""  # Only the browser tests need it.
    result = command("check", "--deploy", "--fail-level=WARNING", **variables)
    assert result.returncode == 0, result.stderr


def test_the_log_tells_where_and_not_what(stores):
    with pytest.raises(DataError) as failure:
        fetch("SELECT %s::text::int", ["".join(["Anna war ", "frustriert"])])
    details = (failure.type, failure.value, failure.tb)
    record = logging.LogRecord("django.request", logging.ERROR, "", 0, "Failed", (), details)
    assert "war frustriert" in logging.Formatter().format(record)
    logged = DiscreetFormatter().format(record)
    assert "war frustriert" not in logged
    assert "InvalidTextRepresentation" in logged
    assert "database.py" in logged
    assert "war frustriert" not in stores.postgres.log.read_text()
