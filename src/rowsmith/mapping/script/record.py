"""The expression that builds a record from the class's fields."""

from rowsmith.core.spec import Spec
from rowsmith.mapping.target import Target
from rowsmith.mapping.target.binding import Binding
from rowsmith.mapping.target.slots import Slot

_FORMS = {"debit": "debit_of", "credit": "credit_of", "unsigned": "size_of", "negated": "opposite_of"}
_MISSING = "None"


def fallback(slot: Slot, binding: Binding | None) -> object:
    """What stands for a missing value in a slot that must be there and may not be null."""
    if slot.nullable or not slot.required:
        return None
    if slot.default is None and binding and binding.form in ("debit", "credit"):
        return 0 if slot.takes("number", "integer") else "0"
    return slot.default


class RecordWriter:
    def __init__(self, target: Target, spec: Spec) -> None:
        self._rows_path = target.rows_path
        self._filled = target.filled(spec)
        self._fields = {binding.path: binding for binding in target.bindings if binding.kind == "field"}

    def group(self, holder: Slot) -> str:
        """A dict of the holder's properties. The list of rows, if it is among them, is the name `items`."""
        pairs, optional = [], []
        for slot in holder.children:
            value = self._value(slot)
            omissible = not slot.required and not slot.nullable
            if value != _MISSING or not omissible:
                pairs.append(f"{slot.name!r}: {value}")
            if omissible and value != _MISSING and self._can_be_missing(slot):
                optional.append(slot.name)
        group = f"{{{', '.join(pairs)}}}"
        return f"omit_missing({group}, {optional!r})" if optional else group

    def _can_be_missing(self, slot: Slot) -> bool:
        binding = self._filled.get(slot.path)
        return binding.kind not in ("set", "constant") if binding else slot.is_object

    def _value(self, slot: Slot) -> str:
        binding = self._filled.get(slot.path)
        if slot.path == self._rows_path:
            return "items"
        if slot.is_object and binding is None:
            return self._object(slot)
        if binding is None:
            return self._unfilled(slot)
        if binding.kind == "set":
            return f"context['set'][{slot.dotted!r}]"
        if binding.kind == "constant":
            return repr(slot.enum[0])
        value = f"{'item' if binding.kind == 'item' else 'fields'}[{binding.field!r}]"
        if binding.type == "list":
            return self._list(slot, value)
        value = _converted(value, binding, slot)
        default = fallback(slot, binding)
        return value if default is None else f"or_default({value}, {default!r})"

    def _unfilled(self, slot: Slot) -> str:
        """A default does not stand in for a class field unless it must: it would pass for a printed value."""
        binding = self._fields.get(slot.path)
        if binding is None:
            return repr(slot.default)
        return "[]" if slot.is_list else repr(fallback(slot, None))

    def _object(self, slot: Slot) -> str:
        if (slot.required and not slot.nullable) or slot.path == self._rows_path[: len(slot.path)]:
            return self.group(slot)
        has_source = any(child.path in self._filled for child in slot.walk())
        return f"unless_empty({self.group(slot)})" if has_source else _MISSING

    def _list(self, slot: Slot, value: str) -> str:
        if slot.children:
            return f"[{self.group(slot)} for item in {value} or []]"
        return f"as_json({value} or {'[]' if slot.takes('array') else '{}'})"


def _converted(value: str, binding: Binding, slot: Slot) -> str:
    if binding.form == "direction":
        return f"direction_of({value}, {binding.spellings['out']!r}, {binding.spellings['in']!r})"
    if binding.form in _FORMS:
        value = f"{_FORMS[binding.form]}({value})"
    if binding.cents:
        value = f"in_cents({value})"
    if binding.type in ("money", "number", "integer"):
        whole = binding.type == "integer" or binding.cents
        if not slot.takes("number", "integer"):
            return f"as_text(as_integer({value}))" if binding.cents else f"as_text({value})"
        return f"as_number({value})" if slot.takes("number") and not whole else f"as_integer({value})"
    if binding.type == "date" and slot.format == "date-time":
        return f"as_date_time({value})"
    return f"respell({value}, {binding.spellings!r})" if binding.spellings else value
