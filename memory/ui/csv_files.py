"""CSV that a spreadsheet opens as it is, and in which no cell is a formula."""

import csv
import io
import re
from collections.abc import Iterable

_BYTE_ORDER_MARK = "\ufeff"
_FORMULA = re.compile(
    r"^(?=\s*[-=+@－＝＋＠]|[\t\r])"
    # A spreadsheet that expects the other separator ignores our quotes, and so finds more cells.
    r'|(?<=[,;\r\n])(?="*(?:=|[-+@][^,;\r\n]*?(?:\w\(|\|)))'
)


def csv_table(rows: Iterable[list[str]], separator: str = ",") -> str:
    """Excel reads UTF-8 only after a byte order mark."""
    return _BYTE_ORDER_MARK + csv_lines(rows, separator)


def csv_lines(rows: Iterable[list[str]], separator: str) -> str:
    lines = io.StringIO()
    csv.writer(lines, delimiter=separator).writerows(
        [_FORMULA.sub("'", cell) for cell in row] for row in rows
    )
    return lines.getvalue()
