"""Model-labelled sentences with their time anchor, which is empty where there is none."""

import csv
from datetime import datetime
from pathlib import Path

from timeline.dates.phrases import find_phrases


def cases(name):
    with (Path(__file__).parent / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def expected(case):
    return (case["start"], case["precision"], case["last_day"])


def first_suggestion(case):
    found = find_phrases(case["text"], datetime.fromisoformat(case["written_at"]))
    if not found:
        return ("", "", "")
    period = found[0].period
    start = f"{period.start:%Y-%m-%dT%H:%M}" if period.timed else f"{period.start:%Y-%m-%d}"
    return (start, period.precision, f"{period.last_day}" if period.end else "")
