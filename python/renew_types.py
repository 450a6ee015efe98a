"""Writes imvar/results.py from the JSON Schemas: python3 python/renew_types.py [--check]."""

import json
import keyword
import sys
import textwrap
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

HERE = Path(__file__).parent
TARGET = HERE / "imvar" / "results.py"
SUBJECTS = ("compare", "measure")
WIDTH = 120
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
HEAD = '''"""The keys of imvar's JSON, as attributes. python/renew_types.py writes this file from the JSON Schemas."""

from __future__ import annotations

import dataclasses
from typing import Any, Literal
'''


def annotation(schema: Schema | bool) -> str:
    """The type of what a schema admits."""
    if isinstance(schema, bool):
        return "Any"
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    options = schema.get("allOf") or schema.get("anyOf") or schema.get("oneOf") or []
    words = [word for it in options or [schema] for word in it.get("enum", [it["const"]] if "const" in it else [None])]
    if all(isinstance(word, str) for word in words):
        return f"Literal[{', '.join(map(json.dumps, words))}]"
    kind = schema.get("type")
    if options or isinstance(kind, list):
        return " | ".join(map(annotation, options or [{**schema, "type": one} for one in schema["type"]]))
    if kind == "array":
        return f"list[{annotation(schema.get('items', True))}]"
    if kind == "object":
        return f"dict[str, {annotation(schema.get('additionalProperties', True))}]"
    return "Any" if kind is None else SCALARS[kind]


def attribute(key: str, schema: Schema, is_required: bool) -> str:
    """A field of a class. A key that JSON leaves out is empty here."""
    kind, name = annotation(schema), f"{key}_" if keyword.iskeyword(key) else key
    if is_required:
        default = ""
    elif kind == "Any" or kind.endswith("None"):
        default = " = None"
    elif kind.startswith(("list", "dict")) or kind == "MetricValues":
        default = f" = dataclasses.field(default_factory={'list' if kind.startswith('list') else 'dict'})"
    else:
        default = {"str": ' = ""', "bool": " = False"}.get(kind, " | None = None")
    return f"{comment(schema, '    #: ')}    {name}: {kind}{default}\n"


def comment(schema: Schema, opening: str) -> str:
    """A schema's description, in lines."""
    return "".join(f"{opening}{line}\n" for line in textwrap.wrap(schema.get("description", ""), WIDTH - len(opening)))


def dataclass(name: str, schema: Schema) -> str:
    """The class of a JSON object."""
    about = textwrap.fill(f'"""{schema.get("description", name)}"""', WIDTH, subsequent_indent="    ")
    fields = [attribute(key, it, key in schema.get("required", [])) for key, it in schema["properties"].items()]
    return f"\n\n@dataclasses.dataclass(frozen=True, kw_only=True)\nclass {name}:\n    {about}\n\n{''.join(fields)}"


def module() -> str:
    """The whole file."""
    named: dict[str, Schema] = {}
    for subject in SUBJECTS:
        root = json.loads((HERE.parent / "schemas" / f"{subject}.json").read_text(encoding="utf-8"))
        for name, schema in {**root["definitions"], root["title"]: root}.items():
            if named.setdefault(name, schema) != schema:
                sys.exit(f"error: two schemas mean different things by {name}")
    plain = {name: schema for name, schema in sorted(named.items()) if "properties" not in schema}
    aliases = [f"\n{comment(schema, '#: ')}{name} = {annotation(schema)}\n" for name, schema in plain.items()]
    return "".join([HEAD, *aliases, *(dataclass(name, named[name]) for name in sorted(named.keys() - plain.keys()))])


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        TARGET.write_text(module(), encoding="utf-8", newline="\n")
    elif TARGET.read_text(encoding="utf-8") != module():
        sys.exit("error: the types are not those of the schemas. Next: python3 python/renew_types.py")
