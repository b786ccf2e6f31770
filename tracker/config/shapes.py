"""The forms that a setting can take. Each reads a node, and describes itself as JSON Schema."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Protocol

from tracker.config.document import MistakeError, Node, each, shown
from tracker.config.values import nearest

Json = dict[str, Any]
CUT = "YAML takes what follows # for a comment; put quotes around the value, or a space after the #"


class Shape(Protocol):
    def read(self, node: Node, key: str) -> Any: ...

    def schema(self, describe: "Describe") -> Json: ...


Describe = Callable[["Block"], Json]


def mistake(node: Node, key: str, message: str) -> MistakeError:
    return MistakeError.at(node.line, f"{shown(key)}: {message}" if key else message)


class Scalar:
    """`hashes` says that a # may belong to the value, so that one which YAML has cut off is a mistake."""

    def __init__(self, parse: Callable[[str], Any], *, hashes: bool = False, **schema: Any) -> None:
        self.parse, self.hashes, self.json = cache(parse), hashes, schema or {"type": "string"}

    def read(self, node: Node, key: str) -> Any:
        if isinstance(node.value, list | dict):
            raise mistake(node, key, "takes one value; put quotes around it if it starts with [ or { or holds a colon")
        if node.cut and (self.hashes or not node.value):
            raise mistake(node, key, CUT)
        if not (text := (node.value or "").strip()):
            raise mistake(node, key, "has no value")
        try:
            return self.parse(text)
        except ValueError as error:
            raise mistake(node, key, str(error)) from None

    def schema(self, describe: Describe) -> Json:
        return self.json


class Many:
    """A list, or its only item. An `optional` one may be left blank."""

    def __init__(self, item: Shape, *, optional: bool = False) -> None:
        self.item, self.optional = item, optional

    def read(self, node: Node, key: str) -> tuple[Any, ...]:
        if isinstance(node.value, list):
            return tuple(each(lambda item: self.item.read(item, key), node.value))
        return () if self.optional and not node.value else (self.item.read(node, key),)

    def schema(self, describe: Describe) -> Json:
        item = self.item.schema(describe)
        return {"anyOf": [{"type": ["array", "null"], "items": item}, item]}


class Entry(dict[str, Any]):
    """A mapping that has been read, and can still say where each of its keys stood."""

    __slots__ = ("node",)
    node: Node

    def mistake(self, key: str, message: str) -> MistakeError:
        written = self.node.value if isinstance(self.node.value, dict) else {}
        return mistake(written.get(key, self.node), key, message)


def read_entries(node: Node, key: str, read: Callable[[str, Node], Any]) -> Entry:
    if node.value and not isinstance(node.value, dict):
        found = "a list" if isinstance(node.value, list) else "text; each colon needs a plain space after it"
        raise mistake(node, key, f"expected lines of `key: value`, not {found}")
    written = [(name, child) for name, child in (node.value or {}).items() if child.value is not None]
    entry = Entry(each(lambda pair: (pair[0], read(*pair)), written))
    entry.node = node
    return entry


class Table:
    """A mapping whose keys the operator chooses."""

    def __init__(self, value: Shape) -> None:
        self.value = value

    def read(self, node: Node, key: str) -> Entry:
        return read_entries(node, key, lambda name, child: self.value.read(child, name))

    def schema(self, describe: Describe) -> Json:
        return {"type": ["object", "null"], "additionalProperties": self.value.schema(describe)}


class Block:
    """A mapping with known keys. Where `short` names one of them, its value alone may stand for the whole."""

    def __init__(self, name: str, fields: Mapping[str, Shape], *, required: str = "", short: bool = False) -> None:
        self.name, self.fields, self.required, self.short = name, fields, required, short

    def read(self, node: Node, key: str) -> Entry:
        if self.short and not isinstance(node.value, dict):
            entry = Entry({self.required: self.fields[self.required].read(node, key)})
            entry.node = node
            return entry
        entry = read_entries(node, key, self.field)
        if self.required and not entry.get(self.required):
            raise mistake(node, key, f"this {self.name} needs `{self.required}`")
        return entry

    def field(self, name: str, node: Node) -> Any:
        if name not in self.fields:
            raise mistake(node, name, f"unknown key in {self.name}; {nearest(name, self.fields)}")
        return self.fields[name].read(node, name)

    def schema(self, describe: Describe) -> Json:
        block = describe(self)
        return {"anyOf": [self.fields[self.required].schema(describe), block]} if self.short else block
