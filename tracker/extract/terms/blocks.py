"""Markdown or plain text → headings, paragraphs, list items and table rows, without their markup.

Only the words are wanted, so this reads line by line and keeps no tree. That is twice as fast as a Markdown parser.
"""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from tracker.model.text import tidy

# A link's text is put between these control characters until blocks are made. LOCAL opens a link within the page.
OPEN, LOCAL, CLOSE = "\x01", "\x02", "\x03"
# Escaped punctuation is moved to Unicode's private use area and back, so that no pattern takes it for markup.
PRIVATE = 0x10FF00
ESCAPED = re.compile("[\U0010ff21-\U0010ff7e]")

ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
TARGET = r"\(((?>(?:[^()]|\([^()]{0,300}\)){0,4000}))\)"
IMAGE = re.compile(r"!\[[^\[\]]{0,1000}+\]" + TARGET)
LINK = re.compile(r"\[((?>(?:[^\[\]]|\[[^\[\]]{0,100}\]){0,1000}))\]" + TARGET)
REFERENCE_LINK = re.compile(r"\[([^\[\]]{1,300}+)\]\[[^\[\]]{0,100}\]")
NOT_TEXT = re.compile(
    r"\A---\n(?>(?:[\w-]+:.*\n(?>(?:-? .*\n)*))+)---\n"  # front matter
    r"|^ {0,3}\[[^\[\]\n]{1,100}\]: +<?(?:https?:|mailto:|[/#]).*$"  # the target of a reference link
    r"|<!--[^<>]{0,2000}-->",
    re.M,
)
TAG = re.compile(
    r"</?(?:(br|p|div|li|[uo]l|t[rdh]|table|tbody|details|summary)|a|b|i|u|em|strong|span|su[bp]|img)\b[^<>]{0,500}>"
)
AUTOLINK = re.compile(r"<((?:https?://|[\w.+-]{1,64}@)[^<>\s]{1,500})>")
EMPHASIS = re.compile(r"[*`]+|(?<![^\W_])_++|(?<!_)_++(?![^\W_])")

MARGIN = re.compile(r"[\s>]*+((?>(?:[-*+]\s++|[•◦▪●■·‣\uf0b7]\s*+)*))")
HASHES = re.compile(r"#{1,6}(?:\s+|$)")
UNDERLINE = re.compile(r"=+|-{2,}")
RULE = re.compile(r"[-*_=|:\s]*+|(```|~~~)\w*")
NUMBERING = re.compile(
    r"(?:\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+(?= +[A-Z])|\(?[a-z][.)]|\([ivx\d]{1,4}\))\s"
)
ORDINAL = re.compile(r"(\d{1,2})\. ")  # not "1\. ", which is how converters write a numbered heading
BOLD = re.compile(r"(?:[\d.]+ )?(\*\*|__)[^*]+\1")
LONGEST_HEADING = 90


class Block(NamedTuple):
    text: str
    heading: bool = False
    item: bool = False
    links: int = 0
    linked: bool = False  # it has no words but those of its links
    local: bool = False  # it has a link within the page


class Draft(NamedTuple):
    """A block that still has its inline markup."""

    lines: list[str]
    heading: bool = False
    item: bool = False


def to_blocks(markdown: str) -> list[Block]:
    blocks = []
    drafts = [draft for draft in _drafts(_mark_links(markdown)) if draft.lines]
    for index, (lines, heading, item) in enumerate(drafts):
        marked = " ".join(lines)
        if not (text := _plain(marked)) or not any(map(str.isalnum, text)):
            continue
        links = marked.count(CLOSE)
        words = re.sub(f"[{OPEN}{LOCAL}][^{CLOSE}]*{CLOSE}?", "", marked) if links else marked
        linked = bool(links) and not re.search(r"[^\W\d_]", words)
        item = item or (linked and bool(NUMBERING.match(marked)))
        heading = heading or (not (item or links) and _stands_out(marked, text) and not _is_counted(drafts, index))
        blocks.append(Block(text, heading, item and not heading, links, linked, LOCAL in marked))
    return blocks


def _is_counted(drafts: list[Draft], index: int) -> bool:
    """Say whether a short numbered line has the next or the last number beside it, as in a list and not a heading."""
    before, own, after = (
        int(match[1]) if 0 <= at < len(drafts) and (match := ORDINAL.match(drafts[at].lines[0])) else None
        for at in (index - 1, index, index + 1)
    )
    return own is not None and (before in (own - 1, own) or after in (own, own + 1))


def _mark_links(markdown: str) -> str:
    text = re.sub(f"[{OPEN}{LOCAL}{CLOSE}]", "", "\n".join(markdown.splitlines()))
    text = NOT_TEXT.sub("", text).replace("\\\n", "\n")
    text = ESCAPE.sub(lambda match: chr(PRIVATE + ord(match[1])), text)
    text = LINK.sub(lambda match: _marked(match[1], match[2]), IMAGE.sub("", text))
    return REFERENCE_LINK.sub(lambda match: _marked(match[1], ""), text)


def _marked(text: str, target: str) -> str:
    if not (words := " ".join(text.split())):
        return text
    return f"{LOCAL if target.startswith('#') else OPEN}{words}{CLOSE}".replace("# ", " ")


def _drafts(text: str) -> Iterator[Draft]:
    block = Draft([])
    for raw in text.split("\n"):
        margin = MARGIN.match(raw)
        assert margin  # it matches the empty string
        line, bullet = raw[margin.end() :].rstrip(), bool(margin[1])
        if block.lines and not bullet and UNDERLINE.fullmatch(line):
            yield block._replace(heading=sum(map(len, block.lines)) <= 3 * LONGEST_HEADING)
            block = Draft([])
        elif RULE.fullmatch(line):
            yield block
            block = Draft([], item=bullet and not line)
        elif (hashes := HASHES.match(line)) or line.startswith("|"):
            yield block
            yield Draft([line[hashes.end() :].rstrip("#")], heading=True) if hashes else Draft([_row(line)], item=True)
            block = Draft([])
        elif bullet or (block.lines and _breaks(block.lines, line)):
            yield block
            block = Draft([line], item=bullet)
        else:
            block.lines.append(line)
    yield block


def _row(line: str) -> str:
    return " | ".join(filter(None, (cell.strip() for cell in line.split("|"))))


def _breaks(lines: list[str], line: str) -> bool:
    """Say whether a line starts a block although no blank line precedes it."""
    if len(lines) == 1 and line.lstrip("*_")[:1].isupper() and _stands_out(lines[0], _plain(lines[0]), alone=False):
        return True
    # A wrapped sentence may put "12. " at the start of a line, but not after the end of another sentence.
    return bool(NUMBERING.match(line)) and bool(
        lines[-1].endswith((*".:;", "; and", "; or")) or NUMBERING.match(lines[-1])
    )


def _stands_out(marked: str, text: str, *, alone: bool = True) -> bool:
    """Say whether a line is a heading that is not marked as one: short, and bold, numbered or in capitals."""
    if len(text) > LONGEST_HEADING or text.endswith((*",;:", " and", " or")):
        return False
    words = len(text.split())
    if BOLD.fullmatch(marked):
        return words <= 5 or not text.endswith(".")
    numbered = re.match(r"\d{1,2}(\.\d{1,2})*\.? +[A-Z]", text) and "." in text[:3]
    titled = numbered and not re.search(r" [a-z]{4}| (may|not|is|are)\b", text)  # "2. Your Account." is no sentence
    return bool(numbered or text.isupper()) and words <= (8 if alone else 5) and bool(text[-1].isalpha() or titled)


def _plain(marked: str) -> str:
    text = marked
    if "<" in text:
        text = TAG.sub(lambda match: " " if match[1] else "", AUTOLINK.sub(r"\1", text))
    if "*" in text or "_" in text or "`" in text:
        text = EMPHASIS.sub("", text)
    if "&" in text:
        text = re.sub(r"&#?\w{1,10};", lambda match: html.unescape(match[0]), text)
    return tidy(ESCAPED.sub(lambda match: chr(ord(match[0]) - PRIVATE), text))
