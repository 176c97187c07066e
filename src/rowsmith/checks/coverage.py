"""Checks that every document gets: no line unexplained, no page missing, no value unread or half seen."""

from collections.abc import Collection, Iterator, Sequence

from rowsmith.core.reading import Plan, Reading
from rowsmith.core.result import Check, Finding
from rowsmith.core.table import Fact
from rowsmith.core.table_class import TableClass
from rowsmith.core.values import to_date, to_figure

# OCR's confidence in a word's weakest character, below which a figure or a date needs a check to stand on.
DOUBTFUL_CONFIDENCE = 0.8


def left_out_lines(reading: Reading) -> Check:
    findings = tuple(
        Finding(
            "line-left-out", f"{line.text[:80]!r} is in no row: it is {line.reason}.", line.page, line.line
        )
        for line in reading.left_out
        if line.doubtful
    )
    rows = sum(len(table.rows) for table in reading.tables)
    return Check("coverage", rows + len(reading.left_out), findings, advisory=True)


def missing_pages(facts: Sequence[Fact]) -> list[Finding]:
    """Gaps in the printed page numbers. Numbering may start again, as in a bundle of statements."""
    numbered = {
        fact.cell.page: (int(fact.texts[0]), int(fact.texts[1])) for fact in facts if fact.name == "page"
    }
    last_page = max((fact.cell.page for fact in facts), default=0)
    findings = []
    page_before = number_before = count_before = 0
    for page, (number, count) in [*sorted(numbered.items()), (last_page + 1, (1, 0))]:
        expected = number - number_before if number > number_before else count_before - number_before + number
        if numbered and page - page_before < expected:
            message = (
                f"The printed page numbers skip what follows page {number_before} of {count_before or count}."
            )
            findings.append(Finding("page-missing", message, min(page, last_page)))
        page_before, number_before, count_before = page, number, count
    return findings


def page_numbers(reading: Reading) -> Check:
    compared = sum(fact.name == "page" for fact in reading.facts)
    return Check("page-numbers", compared, tuple(missing_pages(reading.facts)), advisory=True)


def _value_findings(plan: Plan, table_class: TableClass, proven: Collection[str]) -> Iterator[Finding | None]:
    for table in plan.reading.tables:
        context = table.context
        for header, role in table.blueprint.roles.items():
            field = table_class.fields.get(role)
            if field is None or field.type not in ("date", "money", "number", "integer"):
                continue
            readable: set[str] = set()
            for row in table.rows:
                cells = row.cells.get(header) if row.kind == "data" else None
                if not cells:
                    continue
                first, text = cells[0], row.values.get(header) or row.extra_data[header]
                if text not in readable and not (
                    len(cells) == 1 and first.type in ("money", "number") and field.type != "date"
                ):
                    value = (
                        to_date(text, context)
                        if field.type == "date"
                        else to_figure(text, context["decimal_mark"])
                    )
                    if value is None and any(map(str.isdigit, text)):
                        yield Finding(
                            "unreadable-value",
                            f"{text!r} under {header!r} cannot be read as a {field.type} value.",
                            first.page,
                            first.line,
                        )
                        continue
                    readable.add(text)
                if first.confidence < DOUBTFUL_CONFIDENCE and role not in proven:
                    yield Finding(
                        "doubtful-reading",
                        f"OCR is unsure of {text!r} under {header!r}, and no sum covers it.",
                        first.page,
                        first.line,
                    )
                else:
                    yield None


def printed_values(plan: Plan, table_class: TableClass, checks: Sequence[Check]) -> Check:
    """Every date and figure under a mapped header can be read, and none rests on doubtful OCR alone."""
    proven = {field for check in checks if check.passed for field in check.fields}
    outcomes = list(_value_findings(plan, table_class, proven))
    return Check("values", len(outcomes), tuple(filter(None, outcomes)))
