"""Trees: leaves under nested headings, with totals at any level and summary tables beside the detail."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import ValueType
from rowsmith.core.phrases import tokens
from rowsmith.core.reading import Reading
from rowsmith.core.result import Finding
from rowsmith.core.table import Json, Row, Table
from rowsmith.core.values import to_figure
from rowsmith.table.fitting import name_columns
from rowsmith.table.grids import Survey
from rowsmith.table.roles import Vocabulary
from rowsmith.table.tree.codes import Key, segments
from rowsmith.table.tree.items import Gatherer, Item, coded_title
from rowsmith.table.tree.nodes import Node
from rowsmith.table.tree.outline import build_outline
from rowsmith.table.tree.panels import Panel, find_panels, lines_outside
from rowsmith.table.tree.rows import CODE, HEAD, LABEL, MARKER, SUMMARISES, RowWriter
from rowsmith.table.tree.summaries import find_summaries

# A note is a sentence of at least this many words.
NOTE_WORDS = 5


class _Run(Struct):
    """The consecutive panels of one table."""

    first: Panel
    gatherer: Gatherer


def _same_table(panel: Panel, before: Panel, same_title: bool) -> bool:
    if list(map(tokens, panel.headers)) != list(map(tokens, before.headers)) or panel.unit != before.unit:
        return False
    return same_title or set(tokens(panel.label_header)) == set(tokens(before.label_header))


def _gather(panels: Sequence[Panel], vocabulary: Vocabulary, decimal_mark: str) -> list[_Run]:
    runs: list[_Run] = []
    title: Item | None = None
    for panel in panels:
        printed = coded_title(panel, vocabulary, decimal_mark)
        same_title = printed is not None and title is not None and printed.code == title.code
        title = title if same_title else printed
        if not runs or not _same_table(panel, runs[-1].first, same_title):
            runs.append(_Run(panel, Gatherer(vocabulary, decimal_mark)))
        runs[-1].gatherer.add(panel, title)
    return runs


def _distinct(names: Sequence[str]) -> list[str]:
    """The names, with a number after each that repeats an earlier one."""
    return [
        f"{name} ({repeats + 1})" if (repeats := names[:at].count(name)) else name
        for at, name in enumerate(names)
    ]


def _blueprint(panel: Panel) -> Blueprint:
    amounts = name_columns(panel.columns)
    labels = {CODE: "code", LABEL: "description", MARKER: "marker"}
    text: ValueType = "text"
    money: ValueType = "money"
    return Blueprint(
        headers=(*labels, *amounts),
        types=(text,) * len(labels) + (money,) * len(amounts),
        roles=labels | dict.fromkeys(amounts, "amounts") | {HEAD: "head"},
        row_start=tuple(amounts),
        extra_keys=(HEAD, SUMMARISES),
    )


def _table(panel: Panel, rows: list[Row], vocabulary: Vocabulary, shared: Json) -> Table:
    blueprint = _blueprint(panel)
    marks = dict.fromkeys(row.cells[MARKER][0].text for row in rows if MARKER in row.cells)
    context = shared | {
        "unit": panel.unit,
        "columns": dict(zip(blueprint.row_start, _distinct(panel.headers), strict=True)),
        "meanings": {"marker": {text: vocabulary.meaning("marker", text) for text in marks}},
    }
    return Table(blueprint, tuple(rows), context)


def _doubts(run: _Run, strays: Sequence[Item], decimal_mark: str) -> Iterator[Finding]:
    for total in strays:
        message = f"{total.text!r} is the total of no heading that is open there."
        yield Finding("total-unplaced", message, total.line.page, total.line.number)
    for line in run.gatherer.crowded:
        yield Finding("figures-unplaced", "Two figures stand under one header.", line.page, line.number)
    for item in run.gatherer.items:
        for cell in [cell for figures in item.figures for cell in figures.cells.values()]:
            readable = cell.type in ("money", "number") or to_figure(cell.text, decimal_mark)
            if not readable and any(map(str.isdigit, cell.text)):
                yield Finding("unreadable-value", f"{cell.text!r} is not a figure.", cell.page, cell.line)


def _short_heads(top: Node, summaries: Mapping[Item, Key]) -> Iterator[Finding]:
    """Where every full code has the same levels, leaves at another depth have lost theirs."""
    depths = {len(segments(node.full_code.code)) for node in top.walk() if node.full_code}
    for node in top.walk() if len(depths) == 1 else ():
        leaf = next((leaf for leaf in node.leaves if leaf not in summaries), None)
        depth = sum(bool(above.code) for above in node.chain())
        if (
            leaf
            and node.totals
            and depth < min(depths)
            and not any(isinstance(c, Node) for c in node.children)
        ):
            message = f"The full code above {leaf.text!r} is not printed, so its head may lack a level."
            yield Finding("head-incomplete", message, leaf.line.page, leaf.line.number)


def _index(tables: Sequence[Table]) -> Iterator[Json]:
    """One entry for each stretch of summary or detail under one outermost heading."""
    for table in tables:
        entry: Json = {}
        for row in table.rows:
            if row.kind != "total":
                kind, heading = "detail" if row.kind == "data" else "summary", row.sections[:1]
                if (kind, "".join(heading)) != (entry.get("kind"), entry.get("heading")):
                    entry = {
                        "page": row.page,
                        "last_page": row.page,
                        "kind": kind,
                        "heading": "".join(heading),
                    }
                    entry |= {"unit": table.context["unit"], "columns": [*table.context["columns"].values()]}
                    entry |= {"lines": 0, "totals": 0}
                    yield entry
            if entry:
                entry["totals" if row.kind == "total" else "lines"] += 1
                entry["last_page"] = max(entry["last_page"], row.page_end)


def _says_rounded(survey: Survey, vocabulary: Vocabulary) -> bool:
    """Whether a note says that the figures were rounded one by one."""
    return any(
        "rounded" in vocabulary.labels.names(line.line.text)
        for lines in survey.lines.values()
        for line in lines
        if len(line.cells) == 1 and len(line.line.words) >= NOTE_WORDS
    )


def read(survey: Survey, vocabulary: Vocabulary, decided: Mapping[str, Blueprint]) -> Reading:
    mark = survey.decimal_mark
    runs, others = [], []
    panels = find_panels(survey, vocabulary)
    for run in _gather(panels, vocabulary, mark):
        blueprint = _blueprint(run.first)
        if not decided.get(blueprint.id, blueprint).relevant:
            others.append(blueprint)
        elif any(item.figures for item in run.gatherer.items):
            runs.append(run)
    outlines = [build_outline(run.gatherer.items, vocabulary) for run in runs]
    if not any(top.totals or len(top.leaves) < len(top.children) for top, _ in outlines):
        return Reading((), others=tuple(others))
    summaries = find_summaries([top for top, _ in outlines])
    writer = RowWriter(summaries, vocabulary, mark)
    shared = {"decimal_mark": mark, "rounded": _says_rounded(survey, vocabulary)}
    tables, doubts = [], list[Finding]()
    for run, (top, strays) in zip(runs, outlines, strict=True):
        rows = writer.rows(top, _blueprint(run.first).row_start)
        tables.append(_table(run.first, rows, vocabulary, shared))
        doubts += [*_doubts(run, strays, mark), *_short_heads(top, summaries)]
    return Reading(
        tables=tuple(tables),
        left_out=(*writer.left_out, *lines_outside(survey, panels)),
        doubts=tuple(doubts),
        others=tuple(others),
        index=tuple(_index(tables)),
        decimal_mark=mark,
    )
