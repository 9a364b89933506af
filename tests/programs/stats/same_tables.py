"""Checks that a CSV file of several tables says what a JSON file does.

usage: same_tables.py JSON CSV
"""

import csv
import itertools
import json
import sys


def as_csv(value: object) -> str:
    if isinstance(value, str):
        return "'" + value if value.startswith(tuple("=+-@\t\r")) else value
    return "" if value is None else json.dumps(value)


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        expected = {
            f"# {name}": [{column: as_csv(cell) for column, cell in row.items()} for row in rows]
            for name, rows in json.load(file).items()
        }
    actual = {}
    with open(sys.argv[2], encoding="utf-8", newline="") as file:
        for filled, lines in itertools.groupby(csv.reader(file, strict=True), key=bool):
            if filled:
                (name,), columns, *rows = lines
                actual[name] = [dict(zip(columns, row, strict=True)) for row in rows]
    if actual != expected:
        sys.exit(f"JSON: {expected}\nCSV:  {actual}")


main()
