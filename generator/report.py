"""What a document says, apart from the file that it is saved as: text and tables in a style."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal

from generator.canvas import Align, Colour, Family

Form = Literal["pdf", "xlsx", "csv"]
Header = Literal["every page", "first page", "none"]
Level = Literal["first", "last", "middle"]

LETTER, A4 = (612, 792), (595, 842)
LETTER_LANDSCAPE, A4_LANDSCAPE = (792, 612), (842, 595)


@dataclass(frozen=True)
class Style:
    """How a report looks. None of it changes the right answer."""

    paper: tuple[int, int] = LETTER
    family: Family = "sans"
    size: float = 8.5
    leading: float = 1.5
    accent: Colour = (0.09, 0.22, 0.40)
    header_look: Literal["rule", "band", "dashes", "plain"] = "rule"
    header_align: Align | None = None
    """None sets each header the way its values are set."""
    rows_look: Literal["plain", "stripes", "rules", "grid"] = "plain"
    page_numbers: bool = True
    watermark: str = ""
    rotated: bool = False
    double_struck: bool = False
    """Bold is faked by drawing the text twice."""
    wander: float = 0
    """How far, in points, the baselines of one line may differ."""
    margin_cells: int = 0
    """Empty rows and columns before a sheet's content."""
    cells_per_column: int = 1
    merged_titles: bool = False
    two_row_header: bool = False
    numbers_as_text: bool = False
    delimiter: str = ","
    encoding: str = "utf-8"
    line_end: str = "\r\n"


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    """As printed; a line break wraps it."""
    value: Decimal | date | None = None
    """What a workbook stores in place of the text."""
    formula: str = ""
    """May name {here}, {row}, {top}, {above} and any column's key."""
    spills: bool = False
    """A label that may run on over the empty cells to its right."""


@dataclass(frozen=True)
class Column:
    key: str
    header: str = ""
    align: Align = "left"
    group: str = ""
    """A header that spans the neighbouring columns of the same group."""
    stretch: bool = False
    """Takes the width that the other columns leave."""


@dataclass(slots=True)
class Line:
    cells: dict[str, Cell] = field(default_factory=dict)
    banner: str = ""
    """Text across the whole table, in place of cells."""
    bold: bool = False
    ruled: bool = False
    gap: float = 0
    """Empty lines above it."""
    level: Level = "first"
    """Where short cells sit beside a wrapped one."""
    record: int | None = None
    """The record that it prints, or a part of."""
    proof: bool = False
    """Its page is never dropped: it prints a figure that proves the rows, or several records."""
    carry: Cell | None = None
    """The balance to carry forward if the page ends after it."""


@dataclass(frozen=True)
class Carry:
    """The lines that close one page of a table and open the next."""

    label_key: str
    figure_key: str
    carried: str
    brought: str


@dataclass
class Table:
    columns: list[Column]
    lines: list[Line]
    title: str = ""
    continued: str = ""
    """Follows the title on later pages; without it the title is not repeated."""
    header: Header = "every page"
    span: tuple[float, float] = (0, 1)
    """Its left and right edges, as shares of the text's width."""
    carry: Carry | None = None


@dataclass(frozen=True)
class Text:
    left: str = ""
    centre: str = ""
    right: str = ""
    bold: bool = False
    scale: float = 1
    gap: float = 0


@dataclass(frozen=True)
class NewPage:
    sheet: str = ""
    """With a name, a workbook starts a new sheet here."""


Block = Table | Text | NewPage


@dataclass
class Report:
    style: Style
    blocks: list[Block]
    sheet: str = "Sheet1"
    running_head: list[Text] = field(default_factory=list)
    """Opens every page but the first."""
    footer: str = ""
    page_label: str = "Page {page} of {pages}"


def label(text: str) -> Cell:
    return Cell(text, spills=True)


def small_table(headers: list[str], rows: list[list[str]], title: str = "", width: float = 1) -> Table:
    """A side table of plain text, with its first column set left and the others right."""
    columns = [Column(str(n), header, "right" if n else "left") for n, header in enumerate(headers)]
    lines = [Line({str(n): Cell(text) for n, text in enumerate(row)}) for row in rows]
    return Table(columns, lines, title, header="every page" if any(headers) else "none", span=(0, width))
