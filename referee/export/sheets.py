"""CSV for spreadsheets."""

import csv

from referee.export import records
from referee.export.records import Cell, Table
from referee.export.subject import Request

FORMULA_SIGNS = ("=", "+", "-", "@")


def write_statistics(request: Request) -> None:
    _write(request, records.statistics(request.subject))


def write_events(request: Request) -> None:
    _write(request, records.events(request.subject))


def write_matches(request: Request) -> None:
    _write(request, records.matches(request.subjects))


def _write(request: Request, table: Table) -> None:
    """Excel takes a file for UTF-8 only if it begins with a byte order mark."""

    def text(cell: Cell) -> str | None:
        if isinstance(cell, str):
            return f"'{cell}" if cell.lstrip().startswith(FORMULA_SIGNS) else cell
        return None if cell is None else f"{cell:.10g}".replace(".", "," if request.decimal_comma else ".")

    with request.path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter=";" if request.decimal_comma else ",")
        writer.writerow(table.columns)
        writer.writerows(map(text, row) for row in table.rows)
