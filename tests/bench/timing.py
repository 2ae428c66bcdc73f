"""A case, and how it is timed: in turns with its baseline, so that a busy machine slows both."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

import numpy as np
from django.db import connection, reset_queries
from django.test.utils import CaptureQueriesContext

from novaberg_admin.database import fetch
from novaberg_admin.postgres.base import SESSION
from tests.bench.report import Figure

PATIENCE_SECONDS = 1.5
QUICK_BASELINE_MS = 25


@dataclass
class Case:
    name: str
    call: Callable
    baseline: Callable | None = None
    ratio: float | None = None
    """The target: our median over the baseline's."""
    p95: float | None = None
    """The target in ms."""
    before: Callable = lambda: None
    """Runs before each call, untimed."""
    fewest_rounds: int = 3
    once: bool = False
    """For what takes seconds."""


def milliseconds(call):
    started = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - started)


def measure(case, options):
    if not case.once:
        case.before()
        case.call()
    case.before()
    reset_queries()
    with CaptureQueriesContext(connection) as captured:
        started, answer = time.perf_counter(), case.call()
    ours, theirs = [1000 * (time.perf_counter() - started)] * case.once, []
    queries, deadline = list(captured.captured_queries), time.monotonic() + PATIENCE_SECONDS
    for done in range(0 if case.once else options.rounds):
        if done >= case.fewest_rounds and time.monotonic() > deadline:
            break
        case.before()
        ours.append(milliseconds(case.call))
        if case.baseline:
            fetch("RESET max_parallel_workers_per_gather")  # A stock admin may use every core.
            theirs.append(milliseconds(case.baseline))
            fetch(SESSION)
    if options.profile:
        print(
            f"{len(queries)} queries, {len(getattr(answer, 'content', b'')):,} B", file=sys.stderr
        )
        for query in sorted(queries, key=lambda query: -float(query["time"]))[:2]:
            print(f"    {query['time']} s  {' '.join(query['sql'].split())[:400]}", file=sys.stderr)
    return _judge(case, ours, theirs)


def _judge(case, ours, theirs):
    if not theirs:
        p95 = np.percentile(ours, 95)
        missed = bool(case.p95 and p95 > case.p95)
        target = f"{case.p95:,} ms" if case.p95 else ""
        value = f"{p95:,.0f}" if case.once else f"{median(ours):,.0f} / {p95:,.0f}"
        return Figure(case.name, target, value, missed)
    ratio = median(ours) / median(theirs)
    allowed = case.ratio and (1 if median(theirs) < QUICK_BASELINE_MS else case.ratio)
    value = f"{median(ours):,.1f} of {median(theirs):,.0f} = {ratio:.2g}"
    target = f"ratio {case.ratio}" if case.ratio else ""
    return Figure(case.name, target, value, bool(allowed and ratio > allowed))
