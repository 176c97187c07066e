"""A JSON Schema as a tree of slots: the places of a record that can hold a value."""

from typing import Any
from urllib.parse import unquote

from msgspec import Struct

from rowsmith.core.errors import UsageError
from rowsmith.core.table import Json

Path = tuple[str, ...]
"""The property names from the record down. A list adds none, so an item's key follows the list's name."""

_TYPE_NAMES = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}
# A few definitions that each use the next twice would take for ever to bind.
_MOST_NODES = 100_000
_SHARED = ("$schema", "$defs", "definitions")
# These keywords hold values, so a "$ref" inside one is no reference.
_DATA = ("const", "default", "enum", "examples")


class Slot(Struct, frozen=True, omit_defaults=True):
    path: Path
    types: tuple[str, ...] = ()
    """The JSON types allowed besides null; empty where any is."""
    nullable: bool = False
    required: bool = False
    format: str = ""
    enum: tuple[Any, ...] = ()
    """The values allowed besides null. A `const` is an enum of one."""
    default: Any = None
    title: str = ""
    description: str = ""
    children: tuple["Slot", ...] = ()
    """An object's properties, or those of a list's items."""

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def dotted(self) -> str:
        return ".".join(self.path)

    @property
    def is_list(self) -> bool:
        return "array" in self.types

    @property
    def is_object(self) -> bool:
        return bool(self.children) and not self.is_list

    def takes(self, *types: str) -> bool:
        return not self.types or any(name in self.types for name in types)

    def walk(self) -> list["Slot"]:
        """Every slot below this one, in the schema's order."""
        return [slot for child in self.children for slot in (child, *child.walk())]

    def leaves(self) -> list["Slot"]:
        """The values and lists reached through objects alone."""
        return [leaf for child in self.children for leaf in (child.leaves() if child.is_object else [child])]


def record_schema(schema: Json) -> Json:
    """The schema of one record, once it is known to be sound. That of a list of records gives its items'."""
    from jsonschema import Draft202012Validator, SchemaError
    from jsonschema.validators import validator_for

    if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
        raise _broken("it is not a JSON Schema object")
    try:
        validator_for(schema, default=Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        place = "/".join(str(part) for part in error.absolute_path) or "its top"
        raise _broken(f"at {place}, {error.message[:200]}") from error
    if schema.get("type") == "array" and isinstance(schema.get("items"), dict):
        schema = {key: schema[key] for key in _SHARED if key in schema} | schema["items"]
    if _written_out_size(schema, schema, {}) > _MOST_NODES:
        raise _broken(f"with its references written out it has more than {_MOST_NODES:,} parts")
    return schema


def read_slots(schema: Json) -> Slot:
    root = _slot(schema, schema, (), True, ())
    if not root.is_object:
        raise _broken('it lists no "properties", so a record would have no fields')
    return root


def resolve(reference: str, root: Json) -> Any:
    """What a JSON Pointer within the schema points at."""
    if reference != "#" and not reference.startswith("#/"):
        raise _broken(f'"$ref": {reference!r} is not a pointer within it; copy that definition under "$defs"')
    found: Any = root
    try:
        for part in reference.split("/")[1:]:
            key = unquote(part).replace("~1", "/").replace("~0", "~")
            found = found[int(key) if isinstance(found, list) else key]
    except (LookupError, TypeError, ValueError):
        found = None
    if not isinstance(found, dict | bool):
        raise _broken(f'"$ref": {reference!r} points at no definition')
    return found


def _broken(cause: str) -> UsageError:
    return UsageError("schema", f"The schema cannot be used: {cause}. Correct it and run again.")


def _written_out_size(node: Any, root: Json, sizes: dict[str, int], names: bool = False) -> int:
    """How many parts a node has with each reference replaced by what it points at, which must exist.

    `names` says that the node's keys are property names and not keywords.
    """
    if isinstance(node, list):
        return sum(_written_out_size(item, root, sizes) for item in node)
    size = 1
    for key, value in node.items() if isinstance(node, dict) else ():
        if names:
            size += _written_out_size(value, root, sizes)
        elif key in ("$ref", "$dynamicRef") and isinstance(value, str):
            if value not in sizes:
                sizes[value] = 1  # A definition that holds itself is counted once.
                sizes[value] = _written_out_size(resolve(value, root), root, sizes)
            size += sizes[value]
        elif key not in _DATA:
            size += _written_out_size(value, root, sizes, key in ("properties", "$defs", "definitions"))
    return size


def _slot(node: Any, root: Json, path: Path, required: bool, inside: tuple[str, ...]) -> Slot:
    flat = _flatten(node, root, inside)
    holder = _flatten(flat["items"], root, flat["inside"]) if "items" in flat else flat
    types = flat.get("type", [])
    children = tuple(
        _slot(child, root, (*path, name), name in holder.get("required", ()), holder["inside"])
        for name, child in holder.get("properties", {}).items()
        if child is not False and (len(set(holder["inside"])) == len(holder["inside"]))
    )
    return Slot(
        path=path,
        types=tuple(name for name in types if name != "null") or tuple(types),
        nullable=(not types or "null" in types) and None in flat.get("enum", [None]),
        required=required,
        format=flat.get("format", ""),
        enum=tuple(value for value in flat.get("enum", ()) if value is not None),
        default=flat.get("default", flat["enum"][0] if len(flat.get("enum", ())) == 1 else None),
        title=flat.get("title", ""),
        description=flat.get("description", ""),
        children=children,
    )


def _flatten(node: Any, root: Json, inside: tuple[str, ...], chain: tuple[str, ...] = ()) -> Json:
    """One node with `$ref`, `allOf`, `anyOf` and `oneOf` folded in, and `type` as a list.

    Its `inside` lists the references followed from the record down, so that a recursive model ends.
    """
    if not isinstance(node, dict):
        return {"inside": inside}
    parts = []
    if (reference := node.get("$ref")) is not None:
        if reference in chain:
            raise _broken(f'"$ref": {reference!r} points at itself')
        parts.append(_flatten(resolve(reference, root), root, (*inside, reference), (*chain, reference)))
    parts += [_flatten(part, root, inside, chain) for part in node.get("allOf", ())]
    if options := node.get("anyOf") or node.get("oneOf"):
        parts.append(_either([_flatten(option, root, inside, chain) for option in options]))
    flat: Json = {"inside": inside}
    for part in (*parts, _own(node)):
        flat = flat | part | _both(flat, part)
    return flat


def _own(node: Json) -> Json:
    own = {key: value for key, value in node.items() if key != "inside"}
    if "const" in own:
        own["enum"] = [own["const"]]
    if isinstance(own.get("type"), str):
        own["type"] = [own["type"]]
    elif "type" not in own and "enum" in own:
        own["type"] = list(dict.fromkeys(_TYPE_NAMES.get(type(value), "object") for value in own["enum"]))
    elif "type" not in own and ("properties" in own or "items" in own):
        own["type"] = ["array" if "items" in own else "object"]
    if not isinstance(own.get("required", []), list):
        del own["required"]
    return own


def _both(first: Json, second: Json) -> Json:
    """The keywords that add up when two schemas must both hold."""
    properties = dict(first.get("properties", {}))
    for name, child in second.get("properties", {}).items():
        properties[name] = {"allOf": [properties[name], child]} if name in properties else child
    return {
        "properties": properties,
        "required": [*first.get("required", ()), *second.get("required", ())],
        "inside": max(first["inside"], second.get("inside", ()), key=len),
    }


def _either(options: list[Json]) -> Json:
    """Alternatives as one: the first that is not null gives the details, and all give their types."""
    values = [option for option in options if option.get("type") != ["null"]] or options
    flat = {key: value for key, value in values[0].items() if key not in ("type", "enum")}
    if all("type" in option for option in options):
        flat["type"] = list(dict.fromkeys(name for option in options for name in option["type"]))
    if all("enum" in option for option in values):
        flat["enum"] = [value for option in options for value in option.get("enum", [None])]
    return flat
