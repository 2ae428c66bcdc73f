"""The web server. An app's `hooks.py` can add to what each of its processes does."""

from collections.abc import Callable

warm_ups: list[Callable[[], object]] = []
"""Each loads something that requests will need, in a thread, once the process is idle."""
before_requests: list[Callable[[str], None]] = []
"""Each gets the path of every request, before Django does. It must not raise."""
