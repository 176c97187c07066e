"""Documents that the rules cannot read by themselves, each with its right records. Every name is made up."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random

from generator.canvas import pdf_bytes
from generator.report import Cell, Column, Line, Report, Style, Table, Text
from generator.typeset import typeset


def _pdf(above, headers, rows, below=(), right=()):
    columns = [Column(str(n), header, "right" if n in right else "left") for n, header in enumerate(headers)]
    lines = [Line({str(n): Cell(text) for n, text in enumerate(row) if text}) for row in rows]
    blocks = [*map(Text, above), Text(gap=1), Table(columns, lines), Text(gap=1), *map(Text, below)]
    pages = typeset(Report(Style(page_numbers=False), blocks))
    return pdf_bytes([page.canvas for page in pages], False)


def _schema(**properties):
    return {"type": "object", "required": list(properties), "properties": properties}


def _euros(cents):
    return f"{Decimal(cents) / 100:.2f}".replace(".", ",")


def _dollars(cents):
    return f"{Decimal(cents) / 100:,.2f}"


_FINNISH = [
    ("Ruokakauppa Tähkä", -1),
    ("Palkka", 1),
    ("Sähkölasku", -1),
    ("Apteekki Lehmus", -1),
    ("Veronpalautus", 1),
    ("Kuukausilippu", -1),
]


def finnish_statement(month=3, rows=8, misprint=0, order=""):
    """Money in comes before money out, and no row has a balance, so only the words give the direction."""
    rng, records, lines = Random(month), [], []
    opening = balance = rng.randrange(500_000, 900_000)
    for n in range(rows):
        text, way = _FINNISH[n % len(_FINNISH)]
        text = order if order and n == 2 else text
        day, cents = date(2026, month, 13) + timedelta(n * 14 // rows), rng.randrange(1000, 60_000)
        balance += way * cents
        printed = _euros(cents + (misprint if n == 3 else 0))
        lines.append([f"{day:%d.%m.%Y}", text, printed if way > 0 else "", printed if way < 0 else ""])
        records.append({"date": str(day), "description": text, "amount": way * cents / 100})
    above = [
        "Jokivarren Kassa - tiliote",
        f"Kausi: 01.{month:02}.2026 - 28.{month:02}.2026",
        f"Alkusaldo: {_euros(opening)}",
    ]
    headers = ["Päivä", "Selite", "Panot", "Otot"]
    return _pdf(above, headers, lines, [f"Loppusaldo: {_euros(balance)}"], (2, 3)), records


INVOICE_SENTENCE = "The line items of a supplier's invoice."
INVOICE_SCHEMA = _schema(
    sku={"type": "string"},
    description={"type": "string"},
    quantity={"type": "number"},
    unit_price={"type": "number"},
    line_total={"type": "number"},
)
_GOODS = ["Oak shelf board", "Brass hinge", "Wood glue", "Sanding belt", "Corner bracket", "Drawer runner"]


def invoice(seed=1):
    rng, records, lines, total = Random(seed), [], [], 0
    for n, goods in enumerate(_GOODS):
        code, count, price = (
            f"WX-{seed}{n}{rng.randrange(10, 99)}",
            rng.randrange(2, 40),
            rng.randrange(150, 9000),
        )
        total += count * price
        lines.append([code, goods, str(count + n % 2), str(count), _dollars(price), _dollars(count * price)])
        values = (code, goods, count, price / 100, count * price / 100)
        records.append(dict(zip(INVOICE_SCHEMA["properties"], values, strict=True)))
    lines.append(["", "Merchandise net", "", "", "", _dollars(total)])
    above = ["Fernhollow Joinery Supplies", f"Invoice 88{seed}1", "Bill to: Marlow & Finch Cabinets"]
    headers = ["Cat. ref", "Particulars", "Ordered", "Shipped", "Each", "Extension"]
    return _pdf(above, headers, lines, ["Terms: thirty days."], (2, 3, 4, 5)), records


HOLDINGS_SENTENCE = "The securities held in a brokerage account, one position for each row."
HOLDINGS_SCHEMA = _schema(
    ticker={"type": "string"},
    security_name={"type": "string"},
    quantity={"type": "number"},
    price={"type": "number"},
    market_value={"type": "number"},
    cost_basis={"type": "number"},
)
_SECURITIES = {
    "QLMW": "Quillmere Water",
    "BRXT": "Braxtel Networks",
    "OVDF": "Overdale Foods",
    "TNKR": "Tinker Rail Group",
    "HLZN": "Halzen Medical",
}


def holdings(seed=1):
    rng, records, lines, values, costs = Random(seed), [], [], 0, 0
    for ticker, name in _SECURITIES.items():
        count, price = rng.randrange(10, 400), rng.randrange(900, 30_000)
        cost = count * price * rng.randrange(70, 120) // 100
        values, costs = values + count * price, costs + cost
        lines.append([name, ticker, str(count), _dollars(cost), _dollars(price), _dollars(count * price)])
        fields = (ticker, name, count, price / 100, count * price / 100, cost / 100)
        records.append(dict(zip(HOLDINGS_SCHEMA["properties"], fields, strict=True)))
    lines.append(["Total equities", "", "", _dollars(costs), "", _dollars(values)])
    above = ["Larkspur Row Securities", "Portfolio appraisal", f"As of 0{seed}/28/2026"]
    headers = ["Holding", "Symbol", "Shares", "Book", "Last", "Worth today"]
    return _pdf(above, headers, lines, right=(2, 3, 4, 5)), records


def coded_rent_roll(seed=1):
    """Stacked charges under codes that no vocabulary has."""
    rng, records, lines, total = Random(seed), [], [], 0
    for n, name in enumerate(["Ilse Varga", "Tom Okoro", "Bea Lindqvist", "Raj Menon", "Cy Abara"]):
        rent = rng.randrange(900, 1600) * 100
        charges = [("zq7", 4500), ("ku1", rent)] if n % 2 else [("ku1", rent), ("zq7", 4500), ("mm4", 2000)]
        unit = [f"10{n + 1}", name, f"0{n + 1}/15/2026", f"0{n + 1}/14/2027"]
        for code, cents in charges:
            lines.append([*unit, code, _dollars(cents)])
            unit = [""] * len(unit)
            total += cents
        lines.append([*unit, "Total", _dollars(sum(cents for _, cents in charges))])
        records.append({"unit_num": f"10{n + 1}", "name": name, "rent_charge": rent / 100})
    lines.append(["Grand Total", "", "", "", "", _dollars(total)])
    headers = ["Unit", "Tenant", "Lease Start", "Lease End", "Charge Code", "Amount"]
    return _pdf(["Rent Roll", "Heron Court", "As of 06/30/2026"], headers, lines, right=(5,)), records


NOTES = (
    "Set category to income for money coming in, to large for a payment of 200 or more, and else to small. "
    "Set valid to true when the row has a description and its date is a weekday."
)
NOTED_SCHEMA = _schema(
    date={"type": "string", "format": "date"},
    description={"type": "string"},
    amount={"type": "number"},
    category={"type": "string", "enum": ["income", "large", "small"]},
    valid={"type": "boolean"},
)


def english_statement(month=3, rows=8):
    """The rules prove this one. Its records are those that the notes ask for."""
    rng, records, lines = Random(month), [], []
    opening = balance = rng.randrange(500_000, 900_000)
    for n in range(rows):
        text = ["Corner grocer", "Payroll Wexley Mills", "Water board", "Bus pass"][n % 4]
        day, cents = date(2026, month, 13 + n), rng.randrange(1000, 45_000) * (1 if n % 4 == 1 else -1)
        balance += cents
        lines.append([f"{day:%m/%d/%Y}", text, _dollars(cents), _dollars(balance)])
        category = "income" if cents > 0 else "large" if cents <= -20_000 else "small"
        values = (str(day), text, cents / 100, category, day.weekday() < 5)
        records.append(dict(zip(NOTED_SCHEMA["properties"], values, strict=True)))
    above = ["Wrenfield Savings", f"Period: {month:02}/01/2026 - {month:02}/28/2026"]
    above.append(f"Opening balance: {_dollars(opening)}")
    headers = ["Date", "Description", "Amount", "Balance"]
    return _pdf(above, headers, lines, [f"Closing balance: {_dollars(balance)}"], (2, 3)), records


def is_exact(records, right):
    return len(records) == len(right) and all(
        r == r | wanted for r, wanted in zip(records, right, strict=True)
    )


def cramped_invoice():
    """Text in which one space parts some columns, so that geometry takes them for one."""
    records = invoice(3)[1]
    lines = ["Fernhollow Joinery", "", "Cat. ref Particulars        Shipped Each    Extension"]
    for record in records:
        goods, price = (
            f"{record['sku']} {record['description']}",
            f"{record['quantity']} {record['unit_price']:.2f}",
        )
        lines.append(f"{goods:26}  {price:14}  {record['line_total']:9.2f}")
    lines.append(f"{'Total':44}{sum(record['line_total'] for record in records):9.2f}\n")
    return "\n".join(lines).encode(), records
