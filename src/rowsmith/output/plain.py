"""Tables read with no class, as CSV, JSON or HTML. A document's text stays text in each."""

import csv
import io
from collections.abc import Sequence
from html import escape

from rowsmith.core.grid import Cell, PlainTable
from rowsmith.core.table import Json
from rowsmith.output.cells import csv_text
from rowsmith.output.jsonl import ENCODER
from rowsmith.output.places import Place
from rowsmith.table.grounding import Fidelity, grid_of

_PAGE = """<!doctype html>
<html lang="und">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 14px system-ui, sans-serif; margin: 2em; }}
table {{ border-collapse: collapse; margin-bottom: 2em; }}
caption {{ font-weight: 600; padding-bottom: 0.5em; text-align: left; }}
th, td {{ border: 1px solid #bbb; padding: 0.25em 0.6em; text-align: left; }}
th {{ background: #eee; }}
</style>
{tables}</html>
"""


def as_csv(tables: Sequence[PlainTable]) -> bytes:
    """The tables in order, with an empty line between two."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for index, table in enumerate(tables):
        if index:
            writer.writerow([])
        writer.writerows([csv_text(cell) for cell in row] for row in grid_of(table))
    return text.getvalue().encode()


def as_json(name: str, tables: Sequence[tuple[PlainTable, Fidelity]]) -> bytes:
    """One line of JSON."""
    return ENCODER.encode({"name": name, "tables": [_json_table(*table) for table in tables]}) + b"\n"


def as_html(name: str, tables: Sequence[PlainTable]) -> bytes:
    return _PAGE.format(title=escape(name), tables="".join(map(_html_table, tables))).encode()


def _json_table(table: PlainTable, fidelity: Fidelity) -> Json:
    return {
        "title": table.title,
        "header_rows": table.header_rows,
        "coverage": round(fidelity.coverage, 4),
        "hallucination_rate": fidelity.hallucination_rate,
        "grid": grid_of(table),
        "rows": [[[_place(part) for part in cell] for cell in row] for row in table.rows],
    }


def _place(cell: Cell) -> Place:
    box = (round(cell.x0, 1), round(cell.y0, 1), round(cell.x1, 1), round(cell.y1, 1))
    return Place(cell.page, cell.line, box, cell.text, cell.address, cell.confidence)


def _html_table(table: PlainTable) -> str:
    grid = grid_of(table)
    caption = f"<caption>{escape(table.title)}</caption>\n" if table.title else ""
    head, body = _html_rows(grid[: table.header_rows], "th"), _html_rows(grid[table.header_rows :], "td")
    return f"<table>\n{caption}<thead>\n{head}</thead>\n<tbody>\n{body}</tbody>\n</table>\n"


def _html_rows(rows: Sequence[Sequence[str]], tag: str) -> str:
    return "".join(f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in row)}</tr>\n" for row in rows)
