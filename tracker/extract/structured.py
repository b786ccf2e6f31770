"""A page's schema.org data, from JSON-LD and from microdata, as plain dicts of one shape.

Keys lose their vocabulary (`schema:price` is `price`), numbers are Decimals, and text is unescaped and tidy.
Every result is a finite tree: references by `@id` are left as they are.
"""

import html
import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from lxml.html import HtmlElement

from tracker.model.text import tidy

Node = dict[str, Any]

MAX_BLOCK = 5_000_000  # characters in one JSON-LD block
MAX_DEPTH = 24  # anything nested deeper is dropped
MAX_VALUES = 200_000  # of one page, in each syntax
MAX_PIECES = 50  # of text, in one microdata value

LINKS = {"a": "href", "area": "href", "link": "href", "img": "src", "source": "src", "data": "value", "meter": "value"}

# Only entities that end in `;`, so that `?a=1&copy=2` stays a URL.
ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,32});")
# A string, which is kept; or a comment or a trailing comma, which JSON forbids.
STRING_OR_SLIP = re.compile(r'("(?:[^"\\]|\\.)*+"?)|/\*.*?(?:\*/|\Z)|//[^\n]*|,(?=\s*+[]}])', re.S)
ESCAPE = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')
WRAPPING = re.compile(r"(?:[\s;,\ufeff]|<!--|<!\[CDATA\[)*+")
DECODER = json.JSONDecoder(parse_float=Decimal, parse_int=Decimal, parse_constant=lambda _: None, strict=False)


def json_ld(root: HtmlElement) -> list[Node]:
    """Return the top-level nodes of every block that can be read, with `@graph` flattened."""
    budget = iter(range(MAX_VALUES))
    blocks = (s.text or "" for s in root.iter("script") if "ld+json" in s.get("type", "").lower())
    return [node for block in blocks for node in _flatten(_clean(_load(block), budget))]


def microdata(root: HtmlElement) -> list[Node]:
    """Return the top-level items, shaped like JSON-LD. Properties outside any item make a last one, with no type."""
    scopes = [mark.getparent() for mark in root.xpath("descendant-or-self::*/@itemscope")]
    items: dict[HtmlElement, Node] = {scope: _item(scope) for scope in scopes}
    referrers = {name: items[scope] for scope in scopes for name in scope.get("itemref", "").split()}
    strays: Node = {}
    for names in root.xpath(".//@itemprop")[:MAX_VALUES]:
        element = names.getparent()
        owner = next(_owners(element, items, referrers), strays)
        value = items[element] if element in items else _property(element)
        for name in names.split():
            if name[0] != "@":
                owner.setdefault(name, []).append(value)
    tops = [item for scope, item in items.items() if not scope.get("itemprop")]
    orphans = [value for values in strays.values() for value in values if isinstance(value, dict)]
    plain = {name: texts for name, values in strays.items() if (texts := [v for v in values if isinstance(v, str)])}
    return list(_flatten(_clean([*tops, *orphans, plain or None], iter(range(MAX_VALUES)), single=True)))


def _item(scope: HtmlElement) -> Node:
    return {"@type": scope.get("itemtype", "").split() or None, "@id": scope.get("itemid")}


def _owners(element: HtmlElement, items: dict[HtmlElement, Node], referrers: dict[str, Node]) -> Iterator[Node]:
    """Yield the items that a property may belong to, nearest first."""
    for each in chain([element], element.iterancestors()):
        if each is not element and each in items:
            yield items[each]
        if referrers and (name := each.get("id", "")) in referrers:
            yield referrers[name]


def _property(element: HtmlElement) -> str:
    written = element.get("content") or element.get(LINKS.get(str(element.tag), "datetime"))
    return written or "".join(islice(element.itertext(), MAX_PIECES))


def listed(value: Any) -> list[Any]:
    """Return a property's values: schema.org allows one or many wherever it allows any."""
    return value if isinstance(value, list) else [] if value is None else [value]


def term(value: Any) -> str:
    """Return a name without its vocabulary: `InStock` for `https://schema.org/InStock`."""
    return re.split("[/:#]", value.rstrip("/"))[-1] if isinstance(value, str) else ""


def types(node: Node) -> set[str]:
    """Return a node's types in lower case, such as `{"product"}`."""
    return {term(name).lower() for name in listed(node.get("@type"))}


def walk(value: Any) -> Iterator[Node]:
    """Yield every node at any depth, parents first."""
    for member in listed(value):
        if isinstance(member, list):
            yield from walk(member)
        elif isinstance(member, dict):
            yield member
            yield from walk(list(member.values()))


def _load(block: str) -> list[Any]:
    if len(block) > MAX_BLOCK:
        return []
    return _values(block) or _values(_repair(block))


def _values(block: str) -> list[Any]:
    """Return the JSON values that stand side by side at the start of a block, whatever follows them."""
    values, position = [], 0
    try:
        while gap := WRAPPING.match(block, position):
            value, position = DECODER.raw_decode(block, gap.end())
            values.append(value)
    except (ValueError, ArithmeticError, RecursionError):
        pass
    return values


def _repair(block: str) -> str:
    block = ESCAPE.sub(lambda match: match[1] or "", block)
    return STRING_OR_SLIP.sub(lambda match: match[1] or "", block)


def _clean(value: Any, budget: Iterator[int], depth: int = 0, *, single: bool = False) -> Any:
    """Return the value in this module's shape. With `single`, a list of one value is that value."""
    if depth > MAX_DEPTH or next(budget, None) is None:
        return None
    if isinstance(value, str):
        return tidy(ENTITY.sub(lambda match: html.unescape(match[0]), value))
    if isinstance(value, Decimal):
        return value if abs(value.adjusted()) < 30 else None  # 1e999999 would be a megabyte written out
    if isinstance(value, list):
        members = (_clean(member, budget, depth + 1, single=single) for member in value)
        kept = [member for member in members if member is not None]
        return kept[0] if single and len(kept) == 1 else kept
    if not isinstance(value, dict):
        return value
    if "@value" in value:
        return _clean(value["@value"], budget, depth + 1)
    pairs = ((_key(key), _clean(member, budget, depth + 1, single=single)) for key, member in value.items())
    return {key: member for key, member in pairs if member is not None}


def _key(written: str) -> str:
    """Return a property's name as schema.org spells it, also for `Price` and `SKU`."""
    name = written if written.isalnum() else term(written)
    return name.lower() if name.isupper() else name[:1].lower() + name[1:]


def _flatten(value: Any) -> Iterator[Node]:
    for member in listed(value):
        if isinstance(member, list):
            yield from _flatten(member)
        elif isinstance(member, dict):
            if "@graph" not in member or "@type" in member:
                yield {key: inner for key, inner in member.items() if key != "@graph"}
            yield from _flatten(member.get("@graph"))
