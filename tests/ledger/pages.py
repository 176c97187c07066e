"""Small statements, written as lines with `|` between their columns."""

import pymupdf

SIZE, PITCH, TOP = 9, 15, 60
# Where each column is set: a negative place is its right edge.
SIDES = (40, 110, -380, -460, -550)
SIGNED = (40, 110, -460, -550)
PERIOD = "Statement period: 1 March 2024 to 31 March 2024"
HEADER = "Date|Description|Money out|Money in|Balance"
SIGNED_HEADER = "Date|Description|Amount|Balance"
ROWS = [
    "04 Mar 2024|Corner shop|12.50||987.50",
    "11 Mar 2024|Wages||1,400.00|2,387.50",
    "18 Mar 2024|Water rates|87.25||2,300.25",
    "25 Mar 2024|Fuel|40.00||2,260.25",
]
DATES = ["2024-03-04", "2024-03-11", "2024-03-18", "2024-03-25"]
AMOUNTS = [-12.5, 1400, -87.25, -40]


def summary(opening="1,000.00", closing="2,260.25", period=PERIOD):
    return [period, f"Opening balance {opening}", f"Closing balance {closing}", ""]


def with_cells(lines, column, texts):
    """The lines with other texts in one column."""
    rows = [line.split("|") for line in lines]
    return [
        "|".join([*row[:column], text, *row[column + 1 :]]) for row, text in zip(rows, texts, strict=True)
    ]


def signed_rows(*amounts):
    return [f"{'|'.join(row.split('|')[:2])}|{amount}" for row, amount in zip(ROWS, amounts, strict=True)]


def write(page, lines, stops=SIDES, shift=0):
    """A tuple among the lines moves the columns, and a line that starts with `~` is set close."""
    y = TOP
    for line in lines:
        if isinstance(line, tuple):
            stops = line
            continue
        y -= 4 * line.startswith("~")
        for stop, text in zip(stops, line.lstrip("~").split("|"), strict=False):
            x = stop if stop > 0 else -stop - pymupdf.get_text_length(text, fontsize=SIZE)
            page.insert_text((x + shift, y), text, fontsize=SIZE)
        y += PITCH


def document(*pages, stops=SIDES):
    made = pymupdf.open()
    for lines in pages:
        write(made.new_page(), lines, stops)
    return made


def ordinary():
    return document([*summary(), HEADER, *ROWS])


def column(result, field):
    return [record[field] for record in result.records]


def numbers(result, field="amount"):
    return [None if value is None else float(value) for value in column(result, field)]


def causes(result):
    return {finding.cause for finding in result.findings}


def assert_read(result, amounts=AMOUNTS, dates=DATES, status="verified"):
    assert (result.status, result.findings) == (status, [])
    assert numbers(result) == amounts
    assert column(result, "date") == dates
