"""Tell the document from what stands around it and changes by itself: menus, banners, footers, dates and tokens."""

import re
from itertools import groupby, pairwise, takewhile

from tracker.extract.terms import phrases
from tracker.extract.terms.blocks import NUMBERING, Block
from tracker.extract.terms.stamps import without_stamps

HEX = re.compile("[0-9a-f]{12}")
MENU_LINKS = 5  # so many links with no text between them are a menu
OUTSKIRTS = 600  # characters of prose beyond a menu that may still be the site's own
LONGEST_CONTROL = 240
LONGEST_WIDGET = 100
LONGEST_PITCH = 500
LONGEST_SLOGAN = 45


def is_title(text: str) -> bool:
    brief = len(text) <= 80 and len(text.split()) <= 10 and not text.endswith((".", ":")) and not text.startswith("We ")
    return brief and bool(phrases.TITLE.search(text))


def document_blocks(blocks: list[Block], *, selected: bool) -> list[Block]:
    """Return the blocks of the document itself. What the operator selected keeps both its ends."""
    blocks = without_stamps([_without_tokens(block) for block in blocks if not _is_sale(block.text)])
    if not selected and any(map(_is_prose, blocks)):
        blocks = _body(_between_menus(_without_banners(_without_consent(blocks))))
    return _without_contents(_without_links([block for block in blocks if block.text and not _is_control(block)]))


def _without_tokens(block: Block) -> Block:
    hinted = any(sign in block.text for sign in ("?", "pens ", "window)", "link)")) or HEX.search(block.text)
    if block.heading or hinted:  # TOKENS is too slow to try on every block
        return block._replace(text=" ".join(phrases.TOKENS.sub("", block.text).split()))
    return block


def _is_control(block: Block) -> bool:
    """Say whether a block is a button, a counter or a notice of the site's, which is dropped wherever it stands."""
    if "Deutsch" in block.text and "." not in block.text and len(phrases.LANGUAGE_NAMES.findall(block.text)) > 3:
        return True  # a list of languages to choose from
    if len(block.text) > LONGEST_CONTROL or (block.item and not block.linked and len(block.text) < 12):
        return False  # "Search" may be one of a list of services
    brief = len(block.text) <= LONGEST_WIDGET and not block.item
    widget = brief and phrases.WIDGET.search(block.text) and not phrases.LEGAL.search(block.text)
    return bool(widget or phrases.CONTROLS.fullmatch(block.text.strip(" .:!…›»→↑"))) and not phrases.BINDING.search(
        block.text
    )


def _is_sale(text: str) -> bool:
    """A clause may name a discount or a sale. A banner has two of the three: a bargain, an occasion and urging."""
    if len(text) > LONGEST_CONTROL or not phrases.SALE_HINT.search(text) or phrases.BINDING.search(text):
        return False
    signs = sum(bool(sign.search(text)) for sign in (phrases.BARGAIN, phrases.OCCASION, phrases.URGING))
    return signs >= 2 or not re.search(r"\w", phrases.OCCASION.sub("", text))


def _is_pitch(block: Block) -> bool:
    """Say whether a block is an advert or a cookie banner, which is dropped only at the two ends."""
    text = block.text
    if len(text) > LONGEST_PITCH or block.item:
        return False
    banner = phrases.COOKIES.search(text) and phrases.BANNER.search(text)
    advert = phrases.PITCHES.search(text) and not phrases.BINDING.search(text)
    return bool(banner or advert or phrases.SMALL_PRINT.search(text))


def _is_prose(block: Block) -> bool:
    if block.heading or block.linked:
        return False
    long = len(block.text) > 150 or (len(block.text) > 30 and block.text.rstrip("\"”’')").endswith((*".:;。",)))
    return long and not _is_control(block)


def _is_clause(block: Block) -> bool:
    """Say whether a block is prose that only the document would hold, wherever it stands."""
    legal = len(block.text) > LONGEST_CONTROL or phrases.LEGAL.search(block.text)
    return bool(legal and re.search("[.,:;。]", block.text)) and _is_prose(block) and not _is_pitch(block)


def _without_consent(blocks: list[Block]) -> list[Block]:
    """Drop a consent panel that comes above the title, or below the site's copyright line."""
    controls = [i for i, block in enumerate(blocks) if len(block.text) < 60 and phrases.CONSENT.search(block.text)]
    if not controls:
        return blocks
    return _below_panel(blocks, controls) or _above_panel(blocks, controls[0]) or blocks


def _below_panel(blocks: list[Block], controls: list[int]) -> list[Block] | None:
    titles = (i for i, b in enumerate(blocks) if b.heading and is_title(b.text) and not phrases.COOKIES.search(b.text))
    if (title := next(titles, 0)) <= controls[0]:
        return None
    last = max(i for i in controls if i < title)
    only_panel = sum(map(_is_clause, blocks[: controls[0]])) <= 3 and not any(map(_is_clause, blocks[last:title]))
    return blocks[title:] if only_panel else None


def _above_panel(blocks: list[Block], control: int) -> list[Block] | None:
    footers = [i for i, block in enumerate(blocks[:control]) if "©" in block.text and _is_control(block)]
    return blocks[: footers[-1] + 1] if footers and any(map(_is_clause, blocks[: footers[-1]])) else None


def _without_banners(blocks: list[Block]) -> list[Block]:
    """Drop each paragraph on cookies that has an "Accept" button under it, and what lies between the two."""
    dropped: set[int] = set()
    for index, block in enumerate(blocks):
        if len(block.text) < 80 and not block.item and phrases.BUTTONS.fullmatch(block.text):
            above = next((i for i in range(index, max(-1, index - 4), -1) if _is_prose(blocks[i])), index)
            if phrases.COOKIES.search(blocks[above].text):
                caption = blocks[above - 1]
                captioned = (
                    above > 0 and len(caption.text) < 30 and not (caption.item or phrases.CONTACT.search(caption.text))
                )
                dropped.update(range(above - captioned, index + 1))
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
    titled = (a.heading and is_title(a.text) and _is_prose(b) for a, b in pairwise(blocks))
    return bool(phrases.LEGAL.search(prose) and phrases.BINDING.search(prose)) or any(titled)


def _body(blocks: list[Block]) -> list[Block]:
    """Return everything from the first clause to the last, with the title before and the closing words after."""
    places = range(len(blocks))
    is_clause = _is_clause if any(map(_is_clause, blocks)) else _is_prose
    first = next((i for i in places if is_clause(blocks[i])), 0)
    last = next((i for i in reversed(places) if is_clause(blocks[i])), len(blocks) - 1)
    return _opening(blocks, first) + blocks[first : _end(blocks, last)]


def _opening(blocks: list[Block], first: int) -> list[Block]:
    """Return what belongs to the document above its first clause."""
    titles = [i for i, block in enumerate(blocks[:first]) if not (block.linked or block.item) and is_title(block.text)]
    if titles:
        title = next((i for i in titles if blocks[i].heading), titles[0])
        return [blocks[i] for i in range(title, first) if i == title or blocks[i].heading or _says_something(blocks, i)]
    return list(takewhile(lambda block: block.heading or _is_statement(block), reversed(blocks[:first])))[::-1]


def _end(blocks: list[Block], last: int) -> int:
    """Return where the document ends: after the last statement that comes before any menu, pitch or widget."""
    end, links = last + 1, 0
    for index in range(last + 1, len(blocks)):
        block = blocks[index]
        if _says_something(blocks, index):
            end, links = index + 1, 0
            continue
        links += block.links if block.linked else 0
        closes = len(block.text) < LONGEST_CONTROL and phrases.CLOSERS.fullmatch(block.text)
        if links > 1 or closes or _is_pitch(block):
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
    return bool((listed and not block.heading) or phrases.CONTACT.search(block.text)) or _is_statement(block)


def _is_statement(block: Block) -> bool:
    text = block.text
    no_slogan = len(text) > LONGEST_SLOGAN or not text.isascii() or phrases.LEGAL.search(text)
    worded = (text.endswith((".", "。")) and no_slogan) or (len(text) > 2 * LONGEST_SLOGAN and text.count(", ") > 1)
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
