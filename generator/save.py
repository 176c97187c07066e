"""Turns a report and its right answer into a sample in one of the forms."""

from dataclasses import dataclass, field
from random import Random
from typing import Any

from generator.canvas import pdf_bytes
from generator.damage import CannotDamageError, Damage, page_to_drop
from generator.grid import csv_bytes, xlsx_bytes
from generator.report import Form, Report
from generator.sample import Record, Sample
from generator.typeset import typeset


@dataclass
class Answer:
    """The right records, gathered while a report's lines are made."""

    table_class: str
    provable: bool
    records: list[Record] = field(default_factory=list)
    amounts: list[int] = field(default_factory=list)
    """What each record adds to a printed total, in cents."""
    also_right: dict[tuple[int, str], list[Any]] = field(default_factory=dict)
    any_order: range = range(0)

    def add(self, record: Record, amount: int, **also_right: list[Any]) -> int:
        index = len(self.records)
        self.records.append(record)
        self.amounts.append(amount)
        self.also_right |= {(index, name): values for name, values in also_right.items() if values}
        return index


def save(stem: str, report: Report, answer: Answer, form: Form, damage: Damage | None, rng: Random) -> Sample:
    if damage and not answer.provable:
        raise CannotDamageError("This layout prints no totals, so damage would not show.")
    lost: set[int] = set()
    if form == "pdf":
        pages = typeset(report)
        if damage == "page dropped":
            dropped, lost = page_to_drop(pages, answer.amounts, rng)
            pages = [page for page in pages if page is not dropped]
        data = pdf_bytes([page.canvas for page in pages], report.style.rotated)
    elif damage == "page dropped":
        raise CannotDamageError("Only a PDF has pages to drop.")
    else:
        data = xlsx_bytes(report) if form == "xlsx" else csv_bytes(report)
    return Sample(
        name=f"{stem}.{form}",
        data=data,
        table_class=answer.table_class,
        records=[record for index, record in enumerate(answer.records) if index not in lost],
        provable=answer.provable and not damage,
        damage=damage,
        also_right={} if lost else answer.also_right,
        any_order=range(0) if lost else answer.any_order,
    )
