"""The ways in which results are set out."""

from dataclasses import dataclass
from random import Random
from typing import Literal

from generator.canvas import Family

AMERICAN = ("retailer", "manufacturer")
COMPANIES = ("company", "retailer", "bank", "company", "manufacturer", "lender", "older_company")


@dataclass(frozen=True)
class ResultsLayout:
    company: str = "company"
    """Which forms of forms.toml are printed."""
    bases: Literal["one", "apart", "side by side"] = "one"
    wording: int = 0
    """Seeds the choice among labels."""
    unit: str = "lakh"
    places: int = 2
    dates: str = "{day:02}.{month:02}.{year}"
    """A line break divides it over two lines of the header."""
    lengths: Literal["spanning", "stacked", "each"] = "spanning"
    serials: bool = True
    note_column: bool = False
    percents: bool = False
    oldest_first: bool = False
    weeks: bool = False
    figures_on: Literal["first", "middle", "last"] = "first"
    """Which line of a wrapped label has the figures."""
    page_lines: int = 70
    family: Family = "sans"

    @property
    def american(self) -> bool:
        return self.company in AMERICAN


def results_layout(n: int) -> ResultsLayout:
    rng = Random(n)
    company = COMPANIES[n % len(COMPANIES)]
    american = company in AMERICAN
    dates = ["{name} {day},\n{year}", "{name} {day}, {year}", "{short}. {day},\n{year}"]
    if american:
        dates += ["{year}", "{month}/{day}/{year}"]
    else:
        dates += [
            "{day:02}.{month:02}.{year}",
            "{day}-{short}-{yy}",
            "{day}{th} {name}\n{year}",
            "{short}-{yy}",
        ]
    return ResultsLayout(
        company=company,
        bases="one" if american else rng.choice(["one", "apart", "side by side"]),
        wording=n,
        unit=rng.choice(["thousand", "million"] if american else ["lakh", "crore", "million"]),
        places=rng.choice([0, 0, 1] if american else [2, 2, 0]),
        dates=rng.choice(dates),
        lengths=rng.choice(["spanning", "spanning", "stacked", "each"]),
        serials=not american and rng.random() < 0.8,
        note_column=not american and rng.random() < 0.2,
        percents=company == "retailer" and rng.random() < 0.6,
        oldest_first=american and rng.random() < 0.3,
        weeks=company == "retailer" and rng.random() < 0.5,
        figures_on=rng.choice(["first", "middle", "last"]),
        page_lines=rng.choice([70, 70, 24]),
        family=rng.choice(["sans", "serif"]),
    )
