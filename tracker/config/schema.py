"""The JSON Schema of vendors.yaml, for editors. `python -m tracker.config.schema` prints it."""

import json
from typing import Any

import msgspec

from tracker.config import values
from tracker.config.grammar import SETTINGS

# What a string may look like in the file, by the function that reads it. YAML takes a name such as 1984 for a number.
FORMATS: dict[str | None, dict[str, Any]] = {
    None: {"type": ["string", "number"]},
    "verbatim": {"type": ["string", "number"]},
    "seats": {"type": ["string", "integer"]},
    "quantity": {"type": ["string", "number"]},
    "decimal": {"type": ["string", "number"]},
    "identifier": {"type": ["string", "integer"], "pattern": f"^{values.ID}$"},
    "source_url": {"pattern": r"^https?://\S+$"},
    "secret": {"pattern": f"^{values.SECRET}$"},
    "currency": {"pattern": "^[A-Za-z]{3}$"},
    "duration": {"pattern": f"^(?:{values.NUMBER} ?[A-Za-z]+ ?)+$"},
}


def schema() -> dict[str, Any]:
    """Return msgspec's schema, widened by the short forms that `tracker.config.reader` takes."""
    (root,), definitions = msgspec.json.schema_components([SETTINGS], ref_template="#/definitions/{name}")
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "vendors.yaml",
        "allOf": [root],
        "definitions": {name: widen(block) for name, block in definitions.items()},
    }


def widen(part: dict[str, Any]) -> dict[str, Any]:
    form = FORMATS.get(part.get("format"), {}) if part.get("type") == "string" else {}
    part = {key: value for key, value in part.items() if key not in ("default", "format", "title")} | form
    if "anyOf" in part:  # X | None
        return widen(part.pop("anyOf")[0]) | part
    if "items" in part:
        item = widen(part.pop("items"))
        return {"anyOf": [{"type": [part.pop("type"), "null"], "items": item}, item]} | part
    if "additionalProperties" in part:
        return part | {"type": ["object", "null"], "additionalProperties": widen(part["additionalProperties"])}
    if "properties" in part:
        keys = {name: widen(key) for name, key in part["properties"].items()}
        part |= {"type": ["object", "null"], "properties": keys, "additionalProperties": False}
        if len(part["required"]) == 1:
            return {"anyOf": [keys[part["required"][0]], part | {"type": "object"}]}
    return part


def schema_text() -> str:
    return json.dumps(schema(), indent=1) + "\n"


if __name__ == "__main__":
    print(schema_text(), end="")
