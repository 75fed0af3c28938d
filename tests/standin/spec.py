"""Checks Bot API traffic against the machine-readable specification, where a copy is present."""

import json
from functools import cache
from pathlib import Path

from bot.standin import Document

SPEC_FILE = Path(__file__).parents[3] / "shared/data/bot-api-spec.json"
SCALARS = {
    "Integer": (int,),
    "Float": (int, float),
    "String": (str,),
    "Boolean": (bool,),
    "InputFile": (Document,),
}


@cache
def spec():
    return json.loads(SPEC_FILE.read_text(encoding="utf-8")) if SPEC_FILE.exists() else None


def violations(calls) -> list[str]:
    """What is wrong with these recorded calls; nothing, if there is no specification to ask."""
    if not spec():
        return []
    found = []
    for call in calls:
        if method := spec()["methods"].get(call.method):
            attached = f"{call.params.get('media')}"
            params = {k: v for k, v in call.params.items() if f"attach://{k}" not in attached}
            found += field_violations(params, method.get("fields", []), call.method)
        else:
            found.append(f"{call.method}: no such method")
    return list(dict.fromkeys(found))


def field_violations(given, fields, path):
    known = {field["name"]: field for field in fields}
    found = [f"{path}.{n}: missing" for n, f in known.items() if f["required"] and n not in given]
    for name, value in given.items():
        if name in known:
            found += type_violations(value, known[name]["types"], f"{path}.{name}")
        else:
            found.append(f"{path}.{name}: unknown field")
    return found


def type_violations(value, types, path):
    """Nothing if the value is one of these types, or else how it misses the nearest."""
    return min((_against(value, name, path) for name in types), key=len)


def _against(value, name, path):
    if name.startswith("Array of "):
        if isinstance(value, list):
            item_type = name.removeprefix("Array of ")
            return [problem for item in value for problem in _against(item, item_type, f"{path}[]")]
    elif name in SCALARS:
        if type(value) in SCALARS[name]:
            return []
    elif subtypes := spec()["types"][name].get("subtypes"):
        return type_violations(value, subtypes, path)
    elif isinstance(value, dict):
        return field_violations(value, spec()["types"][name].get("fields", []), path)
    return [f"{path}: expected {name}, got {type(value).__name__}"]
