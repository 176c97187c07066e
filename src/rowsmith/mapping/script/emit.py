"""Write the mapper script for a spec and a target."""

import ast
from collections.abc import Iterable, Sequence

from rowsmith.core.spec import Spec
from rowsmith.mapping.expression import parse
from rowsmith.mapping.script.layout import literal, statement
from rowsmith.mapping.script.library import borrow, global_names, texts_in
from rowsmith.mapping.script.record import RecordWriter
from rowsmith.mapping.target import Target
from rowsmith.mapping.target.mentions import mentions
from rowsmith.mapping.target.slots import Slot

_DOCSTRING = '''"""Map one shape of table to records.

read_fields turns a row's printed text into values, and make_record puts them into the schema.
map_table must use every data row or drop it with a reason. The functions below it are helpers.

Run it by itself with: python mapper.py < table.json
"""'''

_MAIN = """if __name__ == "__main__":
    import json
    import sys

    given = json.load(sys.stdin.buffer)
    for printed in given.get("tables", [given]):
        if printed is given or printed["headers"] == HEADERS:
            for mapped in map_table(printed)["records"]:
                print(json.dumps(mapped["record"]))"""


def emit_script(spec: Spec, target: Target, headers: Sequence[str]) -> str:
    writer = RecordWriter(target, spec)
    drops = {name: reason for name, reason in target.drops.items() if name in spec.steps}
    outside = _fields_under(target.root, target, spec) if target.rows_path else []
    # A table may print on every row what others print once, such as the currency.
    repeated = [name for name in outside if _reads_rows(spec, name)]
    in_rows = [*_fields_under(target.rows, target, spec), *repeated, *drops]
    summary = "The values of one row. `earlier` holds those of the row before."
    blocks = [
        _reader("read_fields(row, context, earlier)", summary, spec, in_rows),
        _function("make_record(fields, context)", [statement("return ", writer.group(target.rows), 1)]),
    ]
    if target.rows_path:
        once = [name for name in outside if name not in repeated]
        document = statement("return ", writer.group(target.root), 1)
        blocks += [
            _reader("read_document(context)", "The values that the document prints once.", spec, once),
            _function("make_document(fields, context, items)", [document]),
        ]
    blocks.append(_map_table(spec, drops, repeated if target.rows_path else None))
    imports, helpers = borrow(global_names("\n".join(blocks)))
    top = [_DOCSTRING, "\n".join(imports), statement("HEADERS = ", repr(list(headers)), 0)]
    return "\n\n\n".join(["\n\n".join(filter(None, top)), *blocks, *helpers, _MAIN]) + "\n"


def _reads_rows(spec: Spec, name: str) -> bool:
    return any({"row", "earlier"} & set(mentions(spec.steps[step]).names) for step in _needed(spec, [name]))


def _fields_under(holder: Slot, target: Target, spec: Spec) -> list[str]:
    filled = target.filled(spec)
    bindings = [filled[slot.path] for slot in holder.leaves() if slot.path in filled]
    return [binding.field for binding in bindings if binding.kind in ("field", "column")]


def _needed(spec: Spec, wanted: Iterable[str]) -> list[str]:
    """The wanted steps and those that they read, in the spec's order."""
    needed = list(wanted)
    for name in needed:
        found = mentions(spec.steps[name])
        read = set(found.names)
        if "earlier" in read:
            read |= {*found.texts, *texts_in(found.calls)}
        needed += [other for other in spec.steps if other in read and other not in needed]
    return [name for name in spec.steps if name in needed]


class _FieldNames(ast.NodeTransformer):
    """Fields live in a dict, since one may be named like a function. One that is not printed is None."""

    def __init__(self, known: list[str]) -> None:
        self._known = known

    def visit_Call(self, node: ast.Call) -> ast.expr:
        return ast.Call(node.func, [self.visit(argument) for argument in node.args], [])

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self._known:
            return ast.Subscript(ast.Name("fields"), ast.Constant(node.id))
        return node if node.id in ("row", "context", "earlier") else ast.Constant(None)


def _reader(signature: str, summary: str, spec: Spec, wanted: list[str]) -> str:
    lines = [f'    """{summary}"""', "    fields = {}"]
    needed = _needed(spec, wanted)
    for index, name in enumerate(needed):
        step = _FieldNames(needed[:index]).visit(parse(spec.steps[name]))
        lines.append(statement(f"fields[{literal(name)}] = ", step, 1))
    return _function(signature, [*lines, "    return fields"])


def _function(signature: str, lines: list[str]) -> str:
    return "\n".join([f"def {signature}:", *lines])


def _map_table(spec: Spec, drops: dict[str, str], repeated: list[str] | None) -> str:
    """`repeated` is None unless one record holds all the rows."""
    lines = [
        '    context = table["context"]',
        "    records, dropped, fields = [], [], {}",
        *(["    kept = []"] if repeated else []),
        statement("for row in ", spec.each, 1, ":"),
        "        fields = read_fields(row, context, fields)",
    ]
    for name, reason in drops.items():
        lines += [
            f"        if fields[{literal(name)}]:",
            statement("reason = ", repr(reason), 3),
            '            dropped.extend([{"row": index, "reason": reason} for index in row["rows"]])',
            "            continue",
        ]
    lines += [
        *(["        kept.append(fields)"] if repeated else []),
        '        records.append({"rows": row["rows"], "record": make_record(fields, context)})',
        statement("", f"dropped.extend(left_over(table, records, dropped, {spec.unused!r}))", 1),
    ]
    if repeated is not None:
        lines += [
            "    fields = read_document(context)",
            *(statement(f"fields[{literal(name)}] = ", f"agreed(kept, {name!r})", 1) for name in repeated),
            '    document = make_document(fields, context, [item["record"] for item in records])',
            '    records = [{"rows": [i for item in records for i in item["rows"]], "record": document}]',
        ]
    return _function("map_table(table)", [*lines, '    return {"records": records, "dropped": dropped}'])
