"""Tests run on embedded servers of their own, in autocommit, as the product does."""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack

import pytest

SETTINGS = {"POSTGRES_URL", "REDIS_URL", "OLLAMA_GPU_URL", "EMBED_MODEL", "TIMEZONE"}
SLOW_FIXTURES = {"page", "demo", "untouched", "alter", "real"}
SLOW_FOLDERS = {"access", "bench", "commands", "demo", "embedded", "faults", "real", "upgrade"}

_cleanup = ExitStack()


def pytest_configure(config):
    import django
    from django.conf import settings

    if settings.configured:
        raise pytest.UsageError(
            "Unset DJANGO_SETTINGS_MODULE: the tests empty the stores they use."
        )
    if config.getoption("numprocesses") and not hasattr(config, "workerinput"):
        return  # Each worker gets a home, and so servers, of its own.
    for name in list(os.environ):
        if name.startswith("NOVABERG_ADMIN_") or name in SETTINGS:
            del os.environ[name]
    home = tempfile.mkdtemp(prefix="novaberg-test-")
    _cleanup.callback(shutil.rmtree, home, ignore_errors=True)
    os.environ["NOVABERG_ADMIN_HOME"] = home
    os.environ["DJANGO_SETTINGS_MODULE"] = "novaberg_admin.settings"
    # Playwright runs an event loop in the thread that also queries the database.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    django.setup()

    from hypothesis import HealthCheck
    from hypothesis import settings as hypothesis_settings

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    hypothesis_settings.register_profile(
        "seeded",
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        is_slow = item.get_closest_marker("slow") or SLOW_FIXTURES & set(item.fixturenames)
        if not is_slow and item.path.parent.name not in SLOW_FOLDERS:
            item.add_marker("quick")


def pytest_unconfigure():
    _cleanup.close()


@pytest.fixture(scope="session")
def servers(django_db_blocker):
    from django.conf import settings
    from django.db import connections

    from novaberg_admin.embedded.servers import running
    from novaberg_admin.preparation import prepare
    from tests.jobs import at_once

    with running(settings.HOME, durable=False) as started, django_db_blocker.unblock(), at_once():
        prepare()
        yield started
        connections.close_all()


@pytest.fixture
def stores(servers):
    """Empty stores, and no accounts."""
    from tests import novaberg

    novaberg.wipe()
    return servers


@pytest.fixture
def demo(stores):
    """The demo's stories and defects, loaded afresh, without its thousands of further thoughts."""
    from memory.demo.load import write_demo
    from memory.demo.plan import STORIES

    write_demo(STORIES)


@pytest.fixture
def nova(stores):
    """Access to the pair (meister, nova), for a curator of all of meister's characters."""
    from novaberg_admin.access.grants import Access

    return Access.of_operator("meister", "nova")


@pytest.fixture
def aria(stores):
    from novaberg_admin.access.grants import Access

    return Access.of_operator("meister", "aria")


@pytest.fixture
def curator(stores):
    """A signed-in client that curates all of the characters of meister."""
    from tests.people import signed_in

    return signed_in("curator", "meister/*:curator", "meister/nova:curator", "meister/aria:curator")


@pytest.fixture(scope="session")
def site(servers):
    """The address of a live server. Short-term memory isn't polled there: call `sync`."""
    from django.test.testcases import LiveServerThread

    thread = LiveServerThread("127.0.0.1", lambda application: application)
    thread.daemon = True
    thread.start()
    thread.is_ready.wait()
    yield f"http://127.0.0.1:{thread.port}"
    thread.terminate()


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    from tests.processes import chromium

    return browser_type_launch_args | chromium()


@pytest.fixture
def tab(page, site, stores):
    """A browser page, signed in as a superuser. Script and policy errors fail the test."""
    from tests.people import Tab

    opened = Tab(page, site)
    yield opened
    opened.close()
    assert opened.errors == []


@pytest.fixture
def alter(stores):
    """Run DDL as Novaberg's migrations would. Its tables are rebuilt afterwards."""
    from memory.stores.layout import create_tables
    from novaberg_admin import cache, probe
    from novaberg_admin.database import fetch
    from novaberg_admin.mirror import mirrors

    def run(sql):
        fetch(sql)
        probe.forget()
        cache.forget_all()

    yield run
    run(f"DROP TABLE IF EXISTS {', '.join(model._meta.db_table for model in mirrors())} CASCADE")
    create_tables()


@pytest.fixture
def untouched(stores):
    """Copy Novaberg's tables into a database that we never migrated: a connection, and its URL."""
    import psycopg
    from django.conf import settings

    from novaberg_admin.database import fetch
    from novaberg_admin.embedded.programs import program

    url = psycopg.conninfo.make_conninfo(settings.POSTGRES_URL, dbname="untouched")
    dump = [program("pg_dump"), "--exclude-schema", settings.OUR_SCHEMA, settings.POSTGRES_URL]

    def copy():
        script = subprocess.check_output(dump)
        subprocess.run([program("psql"), "-q", url], input=script, check=True)
        return connection, url

    fetch("CREATE DATABASE untouched")
    with psycopg.connect(url, autocommit=True) as connection:
        yield copy
    fetch("DROP DATABASE untouched WITH (FORCE)")
