"""Time the product beside its baselines, and print the table of docs/performance.md."""

import argparse
import json
import multiprocessing
import os
import signal
import sys
import tempfile
from pathlib import Path

from tests.bench.report import table

SIZES = ["real", "decade", "fleet"]


def options():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    scratch = Path(tempfile.gettempdir(), "novaberg-bench")
    parser.add_argument("sizes", nargs="*", metavar="SIZE", help=f"{SIZES}; default: all")
    parser.add_argument("--folder", type=Path, default=scratch, help="keeps the data between runs")
    parser.add_argument("--rebuild", action="store_true", help="build the data anew")
    parser.add_argument("--seed", type=int, default=7, help="picks the filters, and new data")
    parser.add_argument("--rounds", type=int, default=15, help="timings of each case")
    parser.add_argument("--seconds", type=int, default=300, help="of the curators' walk")
    parser.add_argument(
        "--only",
        default="",
        metavar="REGEX",
        help="cases by name, and the parts: first start, share, renewals, walk, pause, indexes",
    )
    parser.add_argument("--profile", action="store_true", help="show each case's slowest SQL")
    chosen = parser.parse_args()
    if unknown := set(chosen.sizes) - set(SIZES):
        parser.error(f"no such size: {', '.join(unknown)}")
    return chosen


def measure(size, chosen):
    """Settings name one home, so each size gets a process."""
    import django

    # Leave through the `with` blocks, which stop the servers.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    for name in ("POSTGRES_URL", "REDIS_URL", "OLLAMA_GPU_URL"):
        os.environ.pop(name, None)
    for name in ("NOVABERG_ADMIN_READ_ONLY", "NOVABERG_ADMIN_URL"):
        os.environ.pop(name, None)
    os.environ["NOVABERG_ADMIN_HOME"] = str(chosen.folder / size)
    os.environ["DJANGO_SETTINGS_MODULE"] = "novaberg_admin.settings"
    django.setup()
    from tests.bench.run import run

    figures = run(size, chosen)
    (chosen.folder / f"{size}.json").write_text(json.dumps(figures))


def main():
    chosen, done = options(), []
    sizes = chosen.sizes or SIZES
    for size in sizes:
        process = multiprocessing.get_context("fork").Process(target=measure, args=(size, chosen))
        process.start()
        process.join()
        if not process.exitcode:
            done.append(size)
    results = {size: json.loads((chosen.folder / f"{size}.json").read_text()) for size in done}
    print(f"\n{table(results)}")
    if failed := set(sizes) - set(done):
        raise SystemExit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
