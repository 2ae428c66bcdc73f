"""Jobs and a routine that note which process runs them."""

import os
import time
from pathlib import Path

import django
from django.apps import apps

if not apps.ready:
    os.environ["DJANGO_SETTINGS_MODULE"] = "novaberg_admin.settings"
    django.setup()

from novaberg_admin.jobs.queue import job
from novaberg_admin.jobs.routines import routine


def _note(path):
    with Path(path).open("a") as file:
        print(os.getpid(), file=file)


@job("Noting")
def note(task, path, gate=None):
    task.progress(1, 2)
    _note(path)
    while gate and not Path(gate).exists():
        time.sleep(0.05)
    return os.getpid()


@job("Failing once")
def fail_once(task, path):
    _note(path)
    attempts = len(Path(path).read_text().split())
    assert attempts > 1
    return attempts


@routine("Noting a round", every=3600)
def note_round():
    if path := os.getenv("ROUNDS"):
        _note(path)
