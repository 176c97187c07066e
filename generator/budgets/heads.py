"""A made-up tree of heads with its figures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from generator.budgets.layouts import BudgetLayout

Cents = list[int]
SUBJECTS = (
    "Roads", "Harbours", "Forests", "Schools", "Clinics", "Archives", "Courts", "Irrigation", "Housing",
    "Fisheries", "Museums", "Railways", "Libraries", "Sanitation", "Markets", "Wildlife",
)  # fmt: skip
KINDS = (
    ("Ministry of {}", "Office of {}"),
    ("Rural {}", "Urban {}", "Coastal {}"),
    ("Upkeep of {}", "Inspection of {}", "Grants to Local Bodies for the Renewal of Older {}"),
    ("{} Scheme", "Total Coverage of {}", "Assistance under the {} Development Act 1998 and its Rules"),
)
OBJECTS = (
    "Salaries", "Travel", "Office Expenses", "Machinery and Equipment", "Subsidies", "Deduct Recoveries",
    "Maintenance of Buildings, Vehicles and Other Durable Assets", "Vitamin C", "Rent", "Training",
)  # fmt: skip


@dataclass
class Head:
    code: str
    name: str
    level: int
    children: list["Head"] = field(default_factory=list)
    own: dict[str, Cents] = field(default_factory=dict)
    """A leaf's figures, by marker."""

    def leaves(self) -> Iterator["Head"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()

    def figures(self) -> dict[str, Cents]:
        sums: dict[str, Cents] = {}
        for marker in ("voted", "charged"):
            if rows := [leaf.own[marker] for leaf in self.leaves() if marker in leaf.own]:
                sums[marker] = column_sums(rows)
        return sums


def column_sums(rows: list[Cents]) -> Cents:
    return [sum(column) for column in zip(*rows, strict=True)]


def _leaf_figures(random: Random, layout: BudgetLayout, name: str) -> dict[str, Cents]:
    step = (100 if layout.figures == "whole" else 1) * (-1 if name.startswith("Deduct") else 1)
    markers = (
        random.choice([["voted"]] * 4 + [["voted", "charged"], ["charged"]]) if layout.markers else ["voted"]
    )
    return {
        marker: [
            step * random.randrange(1, 10 ** random.randint(2, 7)) * (at == 1 or random.random() > 0.2)
            for at in range(len(layout.headers))
        ]
        for marker in markers
    }


def make_heads(random: Random, layout: BudgetLayout, count: int, level: int = 0, up: str = "") -> list[Head]:
    last = level == len(layout.codes) - 1
    if last:
        names = random.sample(OBJECTS, count)
    else:
        kinds = [kind for kind in KINDS[level] if layout.codes[level] or not kind.startswith("Total")]
        subjects = random.sample(SUBJECTS * (count // len(SUBJECTS) + 1), count)
        names = [random.choice(kinds).format(subject) for subject in subjects]
    heads = []
    for n, name in enumerate(names, 1):
        head = Head(layout.codes[level].format(n=n, up=up), name, level)
        if last:
            head.own = _leaf_figures(random, layout, name)
        else:
            most = 5 if level == len(layout.codes) - 2 else 2
            head.children = make_heads(random, layout, random.randint(1, most), level + 1, head.code)
        heads.append(head)
    return heads
