"""The ways in which governments number, indent and total their heads."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class BudgetLayout:
    name: str
    codes: tuple[str, ...]
    """A format for each level, the leaves last. `n` is the item's number and `up` its parent's code."""
    total: str = "Total {code}"
    """The label of a total; empty where a heading's own line prints it."""
    untotalled: tuple[int, ...] = ()
    """Levels that print no total."""
    levels: tuple[str, ...] = ()
    """What stands before the code of each level of heading."""
    indent: float = 0
    full_code: str = ""
    """What joins the codes, where a line above the innermost heading prints them all."""
    titled: bool = False
    """Whether an outermost heading is the title of its pages. Such a volume opens with a summary."""
    summary: Literal["front", "each", "none"] = "front"
    markers: tuple[str, str] | None = None
    charged: Literal["below", "repeated"] = "below"
    """Whether a charged amount has a bare line under the voted one, or repeats the code and name."""
    second_language: bool = False
    header_once: bool = False
    unit: tuple[str, str] = ("thousand", "(in thousands)")
    figures: Literal["plain", "grouped", "whole", "indian"] = "grouped"
    nil: str = "-"
    headers: tuple[str, ...] = ("Actual {a}", "Budget {b}", "Budget {c}")


FISCAL_YEARS = ("Actuals {a}-{b2}", "Budget {b}-{c2}", "Revised {b}-{c2}", "Budget {c}-{d2}")

LAYOUTS = (
    BudgetLayout(
        "two-languages",
        ("7{n:02}", "{n:02}", "{n:04}", "{n:02}", "{n:02}"),
        untotalled=(1,),
        full_code="/",
        titled=True,
        summary="each",
        markers=("V", "C"),
        second_language=True,
        unit=("lakh", "(Rs. in Lakh)"),
        figures="plain",
        nil="...",
        headers=FISCAL_YEARS,
    ),
    BudgetLayout("dotted", ("{n}", "{up}.{n}", "{up}.{n}", "{up}.{n}"), figures="whole"),
    BudgetLayout("indented", ("", "", "", ""), "Total {name}", indent=12, unit=("million", "$ millions")),
    BudgetLayout(
        "cumulative", ("{n}", "{up}{n}", "{up}{n}", "{up}{n:02}"), "", summary="none", figures="whole"
    ),
    BudgetLayout(
        "flush",
        ("3{n:03}", "{n:02}", "{n:03}", "{n:02}", "{n:03}"),
        "Total - {code}",
        untotalled=(1,),
        markers=("Voted", "Charged"),
        charged="repeated",
        unit=("crore", "(In crores of Rupees)"),
        figures="indian",
        nil="Nil",
        headers=FISCAL_YEARS,
    ),
    BudgetLayout(
        "named-levels",
        ("{n}", "{n}", "A{n:02}"),
        "Subtotal",
        levels=("Vote", "Programme"),
        indent=10,
        header_once=True,
        headers=("{a}", "{b}", "{c}"),
    ),
    BudgetLayout("totals-on-top", ("", "", ""), "", indent=14, summary="none", figures="whole"),
    BudgetLayout("total-last", ("{n}00", "{n:02}", "5{n:04}"), "{name} Total", indent=8, summary="each"),
)
