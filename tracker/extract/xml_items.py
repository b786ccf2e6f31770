"""The items of a feed or a sitemap, whose XML need not be well-formed."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from lxml import etree

SAFELY: dict[str, Any] = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}
ROOT = re.compile(rb"(?s)(?>(?:<!--.*?-->|<[?!]|[^<])*)<([\w:]+)[^>]*>")
OPENING = 16_384  # bytes in which the root's start tag ends
# A comment; or, captured, an item, the end of one whose start is lost, or all that an open comment swallows.
ITEM = rb"(?s)<!--.*?-->|(<(%(name)s)[\s>].*?(?:</\2\s*>|\Z)|</%(name)s>|<!--.*)"
# Recovery drops a stray & or < with the word after it, which would leave another id, address or price.
LOSSY = re.compile(rb"<(?:\w+:)?(?:(?:id|loc)>[^<]*(?:&|<(?![/!]))|\w*price>[^<]*(?:&(?!#?\w+;)|<(?![/!])))")


def read_items(
    body: bytes, names: tuple[str, ...], skip: Callable[[str], None], note: Callable[[str], None]
) -> Iterator[tuple[int | None, etree._Element]]:
    """Yield the elements of these names, with their lines. `skip` is told of each that cannot be read.

    If the file stops before its root ends, XMLSyntaxError is raised after the last whole item.
    """
    done = 0
    try:
        for _, item in etree.iterparse(io.BytesIO(body), tag=[f"{{*}}{name}" for name in names], **SAFELY):
            yield item.sourceline, item
            done += bool(len(item))
            item.clear()
            if (previous := item.getprevious()) is not None and (parent := item.getparent()) is not None:
                parent.remove(previous)
    except etree.XMLSyntaxError as error:
        if not (root := ROOT.match(body, 0, OPENING)):
            raise
        pattern = ITEM % {b"name": rb"(?:\w+:)?(?:%s)" % "|".join(names).encode()}
        line, start = 1, 0
        for found in islice((found for found in re.finditer(pattern, body) if found[1]), done, None):
            line, start = line + body.count(b"\n", start, found.start()), found.start()
            if (recovered := recover(found[1], root)) is None:
                skip(f"line {line}: the item's XML cannot be read")
            else:
                yield line, recovered
        if body.rfind(b"</%s>" % root[1]) < start:
            raise
        note(f"the XML is not well-formed ({error.msg})")


def recover(item: bytes, root: re.Match[bytes]) -> etree._Element | None:
    """Let the parser recover one item alone, because after an error it drops every `&amp;` that follows."""
    parser = etree.XMLParser(recover=True, **SAFELY)
    # Only if the item's tags pair off does `end` come out beside it. Otherwise its fields may be anywhere.
    tree = etree.fromstring(b"%s%s<end/></%s>" % (root[0], item, root[1]), parser)
    paired = tree is not None and len(tree) == 2 and str(tree[1].tag).endswith("end")
    errors = {error.type_name for error in parser.error_log}
    return tree[0] if paired and "ERR_GT_REQUIRED" not in errors and not (errors and LOSSY.search(item)) else None
