"""Install a wheel or git URL in a clean environment and use it: `python -m tests.installed X`."""

import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import django
from django.utils import translation

from tests.processes import ROOT, Instance, Visitor

PACKAGES = {name: name for name in ("memory", "novaberg_admin", "timeline")}
PACKAGES["templates"] = "novaberg_admin/templates"
SENTENCE = "No password, or forgotten it? Ask a superuser for a link, or run:"


def install(source, folder):
    venv.create(folder, with_pip=True)
    options = ["--quiet", "--disable-pip-version-check", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([folder / "bin/pip", "install", *options, source], check=True)


def check_files(folder):
    (packages,) = folder.glob("lib/python*/site-packages")
    for source, target in PACKAGES.items():
        tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT / source, text=True)
        missing = [name for name in tracked.splitlines() if not (packages / target / name).exists()]
        assert not missing, f"Not installed from {source}: {missing}"


def check_pages(instance):
    visitor = Visitor()
    visitor.ask(instance.link)
    overview = visitor.ask(instance.url)
    assert overview.status == 200, overview
    sections = set(re.findall(r'href="(/p/demo/nova/\w+/)"', overview.text))
    assert len(sections) > 5
    files = set()
    for path in [*sections, "/admin/", "/api/v1/docs/", "/api/v1/pairs/demo/nova/memories/"]:
        page = visitor.ask(instance.url + path)
        assert page.status == 200, path
        files.update(re.findall(r'"(/static/[^"]+)"', page.text))
    assert {visitor.ask(instance.url + path).status for path in files} == {200}

    visitor.headers["Accept-Language"] = "de"
    with translation.override("de"):
        assert translation.gettext(SENTENCE) in visitor.ask(f"{instance.url}/accounts/login/").text
    print(f"The installed dashboard serves {len(sections)} sections and {len(files)} static files.")


def main(source):
    os.environ["DJANGO_SETTINGS_MODULE"] = "novaberg_admin.settings"
    django.setup()
    with tempfile.TemporaryDirectory() as scratch:
        folder, home = Path(scratch, "environment"), Path(scratch, "home")
        install(source, folder)
        check_files(folder)
        program = [folder / "bin/novaberg-admin"]
        with Instance(program=program, NOVABERG_ADMIN_HOME=str(home)) as instance:
            check_pages(instance)


if __name__ == "__main__":
    main(*sys.argv[1:])
