"""Tell the document from what stands around it and changes by itself: menus, banners, footers, dates and tokens."""

import re
from itertools import groupby, pairwise

from tracker.extract.terms.blocks import NUMBERING, Block
from tracker.extract.terms.phrases import (
    BANNER,
    BINDING,
    BUTTONS,
    CLOSERS,
    CONSENT,
    CONTACT,
    CONTROLS,
    COOKIES,
    LANGUAGES,
    LEGAL,
    OFFERS,
    PITCHES,
    TITLE,
    TOKENS,
)
from tracker.extract.terms.stamps import without_stamps

HEX = re.compile("[0-9a-f]{12}")
MENU_LINKS = 5  # so many links with no text between them are a menu
OUTSKIRTS = 600  # characters of prose beyond a menu that may still be the site's own
LONGEST_CONTROL = 240
LONGEST_PITCH = 500
LONGEST_SLOGAN = 45


def is_title(text: str) -> bool:
    brief = len(text) <= 80 and len(text.split()) <= 10 and not text.endswith((".", ":")) and not text.startswith("We ")
    return brief and bool(TITLE.search(text))


def document_blocks(blocks: list[Block], *, selected: bool) -> list[Block]:
    """Return the blocks of the document itself. What the operator selected keeps both its ends."""
    blocks = without_stamps([_without_tokens(block) for block in blocks])
    if not selected and any(map(_is_prose, blocks)):
        blocks = _body(_between_menus(_without_banners(_without_consent(blocks))))
    return _without_contents(_without_links([block for block in blocks if block.text and not _is_control(block)]))


def _without_tokens(block: Block) -> Block:
    if (
        block.heading
        or any(sign in block.text for sign in ("?", "pens ", "window)", "link)"))
        or HEX.search(block.text)
    ):
        return block._replace(text=" ".join(TOKENS.sub("", block.text).split()))
    return block


def _is_control(block: Block) -> bool:
    if "Deutsch" in block.text and "." not in block.text and len(LANGUAGES.findall(block.text)) > 3:
        return True  # a picker, in which each language goes by its own name
    if len(block.text) > LONGEST_CONTROL or (block.item and not block.linked and len(block.text) < 12):
        return False  # "Search" may be one of a list of services
    return bool(CONTROLS.fullmatch(block.text.strip(" .:!…›»→↑"))) and not BINDING.search(block.text)


def _is_pitch(block: Block) -> bool:
    text = block.text
    if len(text) > LONGEST_PITCH or block.item:
        return False
    banner = COOKIES.search(text) and BANNER.search(text)
    return bool(banner or OFFERS.search(text) or (PITCHES.search(text) and not BINDING.search(text)))


def _is_prose(block: Block) -> bool:
    if block.heading or block.linked:
        return False
    long = len(block.text) > 150 or (len(block.text) > 30 and block.text.rstrip("\"”’')").endswith((*".:;。",)))
    return long and not _is_control(block)


def _is_own(block: Block) -> bool:
    """Say whether a block is prose that only the document would hold, wherever it stands."""
    legal = len(block.text) > LONGEST_CONTROL or LEGAL.search(block.text)
    return bool(legal and re.search("[.,:;。]", block.text)) and _is_prose(block) and not _is_pitch(block)


def _without_consent(blocks: list[Block]) -> list[Block]:
    """Drop a consent panel that comes above the title, or below the site's copyright line."""
    controls = [i for i, block in enumerate(blocks) if len(block.text) < 60 and CONSENT.search(block.text)]
    if not controls:
        return blocks
    titles = (i for i, b in enumerate(blocks) if b.heading and is_title(b.text) and not COOKIES.search(b.text))
    if (title := next(titles, 0)) > controls[0]:
        last = max(i for i in controls if i < title)
        if sum(map(_is_own, blocks[: controls[0]])) <= 3 and not any(map(_is_own, blocks[last:title])):
            return blocks[title:]
    footers = [i for i, block in enumerate(blocks[: controls[0]]) if "©" in block.text and _is_control(block)]
    return blocks[: footers[-1] + 1] if footers and any(map(_is_own, blocks[: footers[-1]])) else blocks


def _without_banners(blocks: list[Block]) -> list[Block]:
    """Drop each paragraph on cookies that has an "Accept" button under it, and what lies between the two."""
    dropped: set[int] = set()
    for index, block in enumerate(blocks):
        if len(block.text) < 80 and not block.item and BUTTONS.fullmatch(block.text):
            above = next((i for i in range(index, max(-1, index - 4), -1) if _is_prose(blocks[i])), index)
            if COOKIES.search(blocks[above].text):
                captioned = above and len(blocks[above - 1].text) < 30 and not CONTACT.search(blocks[above - 1].text)
                dropped.update(range(above - bool(captioned), index + 1))
    return [block for index, block in enumerate(blocks) if index not in dropped]


def _between_menus(blocks: list[Block]) -> list[Block]:
    """Drop what lies beyond the outermost menus, unless it reads like more of the document."""
    parts: list[list[Block]] = [[]]
    for linked, run in groupby(blocks, lambda block: block.linked and not block.local):
        members = list(run)
        introduced = bool(parts[-1]) and parts[-1][-1].text.endswith(":")
        parts[-1].extend(members)
        if linked and not introduced and sum(block.links for block in members) >= MENU_LINKS:
            parts.append([])
    kept = [index for index, part in enumerate(parts) if _has_substance(part)] or [0, len(parts)]
    return [block for part in parts[kept[0] : kept[-1] + 1] for block in part]


def _has_substance(blocks: list[Block]) -> bool:
    prose = ""
    for block in blocks:
        if _is_prose(block) and not _is_pitch(block):
            prose += f" {block.text}"
            if len(prose) > OUTSKIRTS:
                return True
    return bool(LEGAL.search(prose) and BINDING.search(prose)) or _is_titled(blocks)


def _is_titled(blocks: list[Block]) -> bool:
    return any(a.heading and is_title(a.text) and _is_prose(b) for a, b in pairwise(blocks))


def _body(blocks: list[Block]) -> list[Block]:
    """Return what lies between the first and last of the document's own words, and what clings to those."""
    places = range(len(blocks))
    is_own = _is_own if any(map(_is_own, blocks)) else _is_prose
    first = next((i for i in places if is_own(blocks[i])), 0)
    last = next((i for i in reversed(places) if is_own(blocks[i])), len(blocks) - 1)
    titles = [i for i in places[:first] if not blocks[i].linked and not blocks[i].item and is_title(blocks[i].text)]
    if titles:
        title = next((i for i in titles if blocks[i].heading), titles[0])
        opening = [i for i in places[title:first] if i == title or blocks[i].heading or _says_something(blocks, i)]
    else:
        start = first
        while start and (blocks[start - 1].heading or _is_statement(blocks[start - 1])):
            start -= 1
        opening = list(places[start:first])
    return [blocks[i] for i in opening] + blocks[first : _end(blocks, last)]


def _end(blocks: list[Block], last: int) -> int:
    """Walk on from the last of its own words to the first sign of the site, and end after what said something."""
    end, links = last + 1, 0
    for index in range(last + 1, len(blocks)):
        block = blocks[index]
        if _says_something(blocks, index):
            end, links = index + 1, 0
            continue
        links += block.links if block.linked else 0
        if links > 1 or _is_pitch(block) or (len(block.text) < LONGEST_CONTROL and CLOSERS.fullmatch(block.text)):
            break
    return end


def _says_something(blocks: list[Block], index: int) -> bool:
    """Say whether a block at one end is a statement, an address or an item, and no caption or slogan."""
    block, above = blocks[index], blocks[index - 1]
    if _is_control(block):
        return False
    if _is_pitch(block):  # "We use cookies…" is a clause if a heading of the document says so
        named = above.text[:1].isdigit() or above.text.lower() in ("cookies", "newsletter") or is_title(above.text)
        return index > 0 and above.heading and named
    if block.linked:
        return _is_cited(blocks, index)
    listed = block.item or NUMBERING.match(block.text) or block.text.endswith((",", ";")) or above.text.endswith(":")
    return bool((listed and not block.heading) or CONTACT.search(block.text)) or _is_statement(block)


def _is_statement(block: Block) -> bool:
    text = block.text
    sentence = text.endswith((".", "。")) and (len(text) > LONGEST_SLOGAN or not text.isascii() or LEGAL.search(text))
    worded = sentence or (len(text) > 2 * LONGEST_SLOGAN and text.count(", ") > 1)
    return bool(worded) and not (block.linked or _is_pitch(block) or _is_control(block))


def _is_cited(blocks: list[Block], index: int) -> bool:
    """Say whether a bare link is something that the text names, such as an address or one of a list of partners."""
    block = blocks[index]
    if block.local or block.links > 1:
        return False
    if re.search(r"@|protected\]|^https?://|^www\.|^[+(\d][\d ().-]{7}", block.text):
        return True
    start = index
    while start and index - start < 200 and block.item and blocks[start - 1].item:
        start -= 1
    nearby = blocks[max(0, index - MENU_LINKS + 1) : index + MENU_LINKS]
    if not blocks[start].linked and sum(other.linked for other in nearby) >= MENU_LINKS:
        return False  # a menu that happens to follow the list
    lead = blocks[start - 1]
    return start > 0 and lead.text.endswith(":") and lead.text.count(" ") >= 3 and not lead.linked


def _without_links(blocks: list[Block]) -> list[Block]:
    return [block for i, block in enumerate(blocks) if block.heading or not block.linked or _is_cited(blocks, i)]


def _without_contents(blocks: list[Block]) -> list[Block]:
    """Drop a table of contents that has no links: three or more lines in a row that later stand as headings."""
    names = [_name(block.text) for block in blocks]
    last = {name: index for index, name in enumerate(names) if name and blocks[index].heading}
    kept: list[Block] = []
    for listed, run in groupby(range(len(blocks)), lambda index: last.get(names[index], 0) > index):
        members = [blocks[index] for index in run]
        if not listed or len(members) < 3:
            kept.extend(members)
    return kept


def _name(text: str) -> str:
    return re.sub(r"[\W\d]+", "", text).casefold() if len(text) <= LONGEST_CONTROL else ""
