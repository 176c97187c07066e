"""A company's results for one quarter, with the records that they hold."""

from decimal import Decimal
from random import Random

from generator.canvas import Canvas, pdf_bytes
from generator.damage import Damage
from generator.financials.columns import PeriodColumn, header_rows, period_columns, printed_date
from generator.financials.draw import PrintedLine, Sheet
from generator.financials.forms import FormLine, amounts, forms
from generator.financials.layout import ResultsLayout
from generator.names import place
from generator.sample import Record, Sample

Amounts = dict[str, Decimal]

TITLES = {
    "profit_and_loss": (
        "Statement of {} Financial Results for the period ended {}",
        "{} Statements of Income",
    ),
    "balance_sheet": ("{} Statement of Assets and Liabilities as at {}", "Condensed {} Balance Sheets"),
    "cash_flow": ("{} Cash Flow Statement for the period ended {}", "{} Statements of Cash Flows"),
}


def _figure(value: Decimal, layout: ResultsLayout, first: bool) -> str:
    if not value:
        return "-"
    text = f"{abs(value):,}"
    return "$" * (first and layout.american) + (f"({text})" if value < 0 else text)


def _printed(
    form: list[FormLine], columns: list[Amounts], layout: ResultsLayout, percents: bool
) -> list[PrintedLine]:
    lines, serial, letter = [], 0, 0
    first = next(line for line in form if line.name)
    for at, line in enumerate(form):
        label = Random(layout.wording * 1000 + at).choice(line.labels)
        serial, letter = (serial, letter + 1) if line.depth else (serial + 1, 0)
        values = [column[line.name] for column in columns if line.name]
        shares = [
            f"{100 * v / c[first.name]:.1f}" + "%" * (line is first)
            for v, c in zip(values, columns, strict=False)
        ]
        lines.append(
            PrintedLine(
                label=f"({chr(96 + letter)}) {label}" if letter and layout.serials else label,
                depth=line.depth,
                serial=str(serial) if layout.serials and not letter else "",
                note=str(at) if layout.note_column and line.size else "",
                figures=tuple(_figure(value, layout, line is first) for value in values),
                percents=tuple(shares) if percents and not line.depth else (),
            )
        )
    return lines


def _record(name: str, column: PeriodColumn, values: Amounts, layout: ResultsLayout) -> Record:
    record: Record = {
        "statement": name,
        "basis": column.basis,
        "period_end": column.end.isoformat(),
        "period_months": column.months,
        "currency": "USD" if layout.american else "INR",
        "unit": layout.unit,
    }
    for line in forms()[layout.company][name]:
        if line.field:
            record[line.field] = record.get(line.field, 0) + line.sign * values[line.name]
    return record


def _titles(name: str, columns: list[PeriodColumn], layout: ResultsLayout) -> list[str]:
    bases = " and ".join(dict.fromkeys(column.basis.title() for column in columns))
    day = printed_date(max(column.end for column in columns), "{day}{th} {name}, {year}")
    company = place(Random(layout.wording))
    if layout.american:
        return [
            f"{company}, Inc.",
            TITLES[name][1].format(bases),
            f"(In {layout.unit}s, except per share data)",
        ]
    title = TITLES[name][0].format("Unaudited" if layout.bases == "one" else bases, day)
    return [f"{company} Limited", title, f"(Rs. in {layout.unit.title()}s, unless otherwise stated)"]


def _segments(columns: list[PeriodColumn], layout: ResultsLayout, rng: Random) -> list[Canvas]:
    """A look-alike: the same header over revenue, costs and profit."""
    labels = [
        "Revenue from operations",
        "Finance costs",
        "Profit before tax",
        "Tax expense",
        "Profit after tax",
    ]
    lines = [
        PrintedLine(label, figures=tuple(f"{rng.randrange(9999):,}" for _ in columns)) for label in labels
    ]
    title = "Reconciliation of Non-GAAP Measures" if layout.american else "Segment wise Revenue and Results"
    return Sheet(layout, [title], header_rows(columns, layout), percents=False).draw(lines)


def _misprint(form: list[FormLine], values: Amounts, rng: Random) -> None:
    line = rng.choice([line for line in form if line.field and not line.per_share and values[line.name]])
    values[line.name] += 40


def results(seed: int, layout: ResultsLayout | None = None, *, misprint: str = "") -> Sample:
    """The next seed is the next quarter. `misprint` names a statement in which one figure is changed."""
    layout, rng = layout or ResultsLayout(), Random(seed)
    both = ["standalone", "consolidated"]
    groups = {"one": [[both[layout.american]]], "apart": [[basis] for basis in both], "side by side": [both]}
    pages: list[Canvas] = []
    records: list[Record] = []
    for bases in groups[layout.bases]:
        for name, form in forms()[layout.company].items():
            columns = [c for basis in bases for c in period_columns(name, 8 + seed % 40, basis, layout)]
            values = [amounts(form, (column.months or 3) / 3, layout.places, rng) for column in columns]
            if name == misprint:
                _misprint(form, rng.choice(values), rng)
            percents = layout.percents and name == "profit_and_loss"
            sheet = Sheet(layout, _titles(name, columns, layout), header_rows(columns, layout), percents)
            pages += sheet.draw(_printed(form, values, layout, percents))
            records += [_record(name, *pair, layout) for pair in zip(columns, values, strict=True)]
        pages += _segments(period_columns("profit_and_loss", 8 + seed % 40, bases[0], layout), layout, rng)
    damage: Damage | None = "digit changed" if misprint else None
    return Sample(f"results-{seed}.pdf", pdf_bytes(pages), "financial-results", records, not misprint, damage)
