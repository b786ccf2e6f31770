"""Adding to vendors.yaml. Text is only inserted, so comments, layout, line ends and encoding stay as they were."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from tracker.config.document import Node, read_tree
from tracker.config.load import FILE, parse, read_text, reported
from tracker.config.settings import Settings
from tracker.files import write_atomic
from tracker.model.errors import UsageError

Insertion = tuple[int, int, str]  # put the text in place of start:end, which is empty unless it holds `[]` or `null`


def add_vendors(
    folder: Path, vendors: Sequence[Mapping[str, Any]], sources: Mapping[str, Mapping[str, list[Any]]] | None = None
) -> Settings:
    """Append vendors, given as the file spells them, and return the new settings. The file is made if there is none.

    `sources` adds to vendors that are there already: `{"acme": {"terms": [url]}}`.
    Nothing is written unless the result is valid.
    """
    path = (folder / FILE).resolve()
    text = read_text(folder, optional=True)
    before = parse(text, folder)
    edited = Editor(text).with_sources([vendor.id for vendor in before.vendors], sources) if sources else text
    try:
        with reported():
            edited = Editor(edited).with_vendors(vendors) if vendors else edited
        after = parse(edited, folder)
    except UsageError as error:
        raise UsageError(f"nothing was added, because it would make a mistake in {error}") from None
    kept = all(old == new or old.id in (sources or {}) for old, new in zip(before.vendors, after.vendors, strict=False))
    if not kept or len(after.vendors) != len(before.vendors) + len(vendors):
        raise UsageError(f"nothing was added, because anchors in {FILE} would carry the edit to other vendors")
    write_atomic(path, edited.encode(json.detect_encoding(path.read_bytes()) if text else "utf-8"))
    return after


class Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        """Indent a list under its key, as people do."""
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def block(value: object, column: int) -> str:
    """Return lines to insert at the end of a line."""
    lines = yaml.dump(value, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=10_000)
    return "\n" + indent(lines, " " * column).rstrip("\n")


def flow(value: object) -> str:
    """Return the inside of a list or mapping, as JSON, so that a file that was JSON stays JSON."""
    return json.dumps(value, ensure_ascii=False)[1:-1]


class Editor:
    def __init__(self, text: str) -> None:
        self.text = text
        self.root = read_tree(text)

    def with_sources(self, ids: list[str], sources: Mapping[str, Mapping[str, list[Any]]]) -> str:
        listed = self.root.value["vendors"]
        entries = dict(zip(ids, listed.value if isinstance(listed.value, list) else [listed], strict=True))
        return self.edited(edit for vendor, more in sources.items() for edit in self.extend(entries[vendor], more))

    def with_vendors(self, vendors: Sequence[Mapping[str, Any]]) -> str:
        return self.edited(self.extend(self.root, {"vendors": [dict(vendor) for vendor in vendors]}))

    def edited(self, edits: Iterable[Insertion]) -> str:
        newline = "\r\n" if "\r\n" in self.text else "\n"
        pieces, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[0]):
            pieces += [self.text[done:start], text.replace("\n", newline)]
            done = end
        edited = "".join(pieces) + self.text[done:]
        return (edited if self.text else edited.lstrip()) + ("" if edited.endswith("\n") else newline)

    def extend(self, mapping: Node, lists: Mapping[str, list[Any]]) -> Iterator[Insertion]:
        present = mapping.value or {}
        for key in lists.keys() & present.keys():
            yield from (self.extend_flow if mapping.flow else self.extend_block)(present[key], lists[key])
        new = {key: items if len(items) > 1 or key == "vendors" else items[0] for key, items in lists.items()}
        if not (new := {key: value for key, value in new.items() if key not in present}):
            return
        if mapping.flow:
            yield self.inside(mapping, new)
        elif present:
            yield self.below(mapping, new, self.indentation(mapping))
        else:
            end = len(self.text.rstrip())
            yield end, end, block(new, 0)

    def extend_flow(self, value: Node, items: list[Any]) -> Iterator[Insertion]:
        if isinstance(value.value, list):
            yield self.inside(value, items)
        elif value.value:
            yield value.start, value.start, "["
            yield value.end, value.end, f", {flow(items)}]"
        else:
            yield value.start, value.end, f"[{flow(items)}]"

    def extend_block(self, value: Node, items: list[Any]) -> Iterator[Insertion]:
        if not value.value:
            yield len(self.text[: value.start].rstrip(" ")), value.end, ""
            yield self.below(value, items, self.key_column(value) + 2)
        elif isinstance(value.value, list):
            yield self.inside(value, items) if value.flow else self.below(value, items, self.indentation(value))
        else:  # a single item becomes the first of a list
            own_line = not self.text[self.line_start(value.start) : value.start].strip()
            column = self.column(value.start) if own_line else self.key_column(value) + 2
            start = value.start if own_line else len(self.text[: value.start].rstrip(" "))
            yield start, value.start, "- " if own_line else f"\n{' ' * column}- "
            for line in re.compile("\n").finditer(self.text, value.start, value.end):
                yield line.end(), line.end(), "  "
            yield self.below(value, items, column)

    def inside(self, node: Node, value: object) -> Insertion:
        """Insert after the last thing inside the brackets."""
        children = node.value.values() if isinstance(node.value, dict) else node.value
        at = max((child.end for child in children), default=node.end - 1)
        return at, at, (", " if children else "") + flow(value)

    def below(self, node: Node, value: object, column: int) -> Insertion:
        """Insert after the node's last line, and after the comments that are indented as part of it."""
        rest = re.compile(rf"[^\r\n]*(?:\r?\n {{{column + 1},}}#[^\r\n]*)*").match(self.text, node.end - 1)
        at = rest.end() if rest else node.end
        return at, at, block(value, column)

    def line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def column(self, index: int) -> int:
        return index - self.line_start(index)

    def indentation(self, node: Node) -> int:
        """Return the column of a block's first key or dash, which an anchor may come before."""
        anchor = re.compile(r"&\S+(?:\s|#[^\n]*)*").match(self.text, node.start)
        return self.column(anchor.end() if anchor else node.start)

    def key_column(self, value: Node) -> int:
        """Return the column of the key on whose line the value starts."""
        line = self.text[self.line_start(value.start) : value.start]
        return len(line) - len(line.lstrip(" -"))
