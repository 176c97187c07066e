"""Numbers the layouts of a class without end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from generator.rent_rolls.layout import RentRollLayout
from generator.statements.layout import StatementLayout

Layout = TypeVar("Layout", StatementLayout, RentRollLayout)


def nth_layout(layouts: Sequence[Layout], n: int) -> Layout:
    lap, place = divmod(n, len(layouts))
    layout = layouts[place]
    return replace(layout, name=f"{layout.name}-v{lap}", wording=layout.wording + lap) if lap else layout
