from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    target: str
    value: str
    missed: bool = False

    @classmethod
    def of(cls, name, value, unit, most=None):
        number = f"{value:,.1f}" if value < 10 else f"{value:,.0f}"
        target = f"{most:,} {unit}" if most else ""
        return cls(name, target, f"{number} {unit}", bool(most and value > most))


def table(results):
    """Markdown, with a column for each size. Bold marks a missed target."""
    rows, names = {}, []
    for size, figures in results.items():
        position = 0
        for name, target, value, missed in figures:
            if name not in rows:
                rows[name] = {"case": name, "target": ""}
                names.insert(position, name)
            position = names.index(name) + 1
            targets = filter(None, [*rows[name]["target"].split("; "), target])
            rows[name]["target"] = "; ".join(dict.fromkeys(targets))
            rows[name][size] = f"**{value}**" if missed else value
    columns = ["case", "target", *results]
    lines = [columns, ["---"] * len(columns)]
    lines += [[rows[name].get(column, "") for column in columns] for name in names]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
