import math

import pytest


@pytest.fixture(autouse=True)
def _counts_follow_at_once(monkeypatch):
    """On a busy machine even a few rows can count as costly, and would be kept for a while."""
    monkeypatch.setattr("novaberg_admin.cache.CHEAP_SECONDS", math.inf)
