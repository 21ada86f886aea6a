"""An xlsx workbook."""

from io import BytesIO

from xlsxwriter import Workbook

from referee.export import records
from referee.export.records import Table
from referee.export.story import story
from referee.export.subject import Request


def write(request: Request) -> None:
    subject, content = request.subject, BytesIO()
    tables = {
        "Statistics": records.statistics(subject),
        "Events": records.events(subject),
        "Official calls": records.comparison(subject),
        "Summary": Table(["summary"], [[paragraph] for paragraph in story(subject)]),
        "Definitions": records.definitions(),
    }
    with Workbook(content, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for title, (columns, rows) in tables.items():
            sheet = book.add_worksheet(title)
            sheet.add_write_handler(
                str, lambda own, *cell: own.write_string(*cell)
            )  # never a formula or link
            sheet.write_row(0, 0, columns, bold)
            for number, row in enumerate(rows, 1):
                sheet.write_row(number, 0, row)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(rows), len(columns) - 1)
            sheet.autofit()
    request.path.write_bytes(content.getvalue())
