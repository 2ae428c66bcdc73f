from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    target: str
    value: str
    missed: bool = False


def table(results):
    """Markdown, with a column for each size. Bold marks a missed target."""
    rows = {}
    for size, figures in results.items():
        for name, target, value, missed in figures:
            row = rows.setdefault(name, {"case": name, "target": ""})
            row["target"] = row["target"] or target
            row[size] = f"**{value}**" if missed else value
    columns = ["case", "target", *results]
    lines = [columns, ["---"] * len(columns)]
    lines += [[row.get(column, "") for column in columns] for row in rows.values()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
