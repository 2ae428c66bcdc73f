"""Format templates and stylesheets: `python -m tests.layout [--check] [PATH ...]`."""

import argparse
import subprocess
import sys
from pathlib import Path

import cssbeautifier

ROOTS = ["templates", "novaberg_admin", "memory", "timeline"]
WIDTH = 120
MOST_WIDE = 0.03
CSS_STYLE = {
    "indent_size": 2,
    "end_with_newline": True,
    "newline_between_rules": False,
    "space_around_combinator": True,
}


def files(paths, suffix):
    found = (file for path in paths for file in [path, *path.rglob("*")])
    return sorted(file for file in found if file.suffix == suffix)


def format_templates(templates, check):
    command = [sys.executable, "-m", "djlint", "--check" if check else "--reformat", *templates]
    if templates and subprocess.run(command, capture_output=not check).returncode and check:
        yield "Templates aren't formatted: run `make format`."


def format_stylesheets(stylesheets, check):
    for file in stylesheets:
        formatted = cssbeautifier.beautify(file.read_text(), CSS_STYLE)
        if not check:
            file.write_text(formatted)
        elif formatted != file.read_text():
            yield f"{file} isn't formatted: run `make format`."


def wide_lines(sources):
    lines = [
        (f"{file}:{number}", line)
        for file in sources
        for number, line in enumerate(file.read_text().splitlines(), 1)
    ]
    wide = [place for place, line in lines if len(line) > WIDTH]
    if len(wide) > MOST_WIDE * len(lines):
        yield f"{len(wide)} of {len(lines)} lines are over {WIDTH} characters: {' '.join(wide)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("paths", nargs="*", type=Path, default=list(map(Path, ROOTS)))
    asked = parser.parse_args()
    templates, stylesheets = files(asked.paths, ".html"), files(asked.paths, ".css")
    problems = [
        *format_templates(templates, asked.check),
        *format_stylesheets(stylesheets, asked.check),
        *wide_lines(templates),
        *wide_lines(stylesheets),
    ]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
