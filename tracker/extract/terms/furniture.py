"""Tell the document from what stands around it and changes by itself: menus, banners, footers, dates and tokens."""

import re
from itertools import groupby, pairwise

from tracker.extract.terms.blocks import Block
from tracker.extract.terms.stamps import without_stamps

TITLE = re.compile(
    r"\b(terms|conditions|privacy|policy|agreement|addendum|eula|licen[cs]e|notice|statement|guidelines|code of conduct"
    r"|sub-?processors|data protection|agb|\w*bedingungen|datenschutz\w*|confidentialité|términos|privacidad)\b",
    re.I,
)
LEGAL = re.compile(
    r"\b(terms|agree|privacy|polic(y|ies)|liab|warrant|licen[cs]|personal (data|information)|arbitrat|refund|terminat"
    r"|your (data|information|content|account|rights)|shall"
    r"|(we|you) (may|must)|(sub-?)?processor|prohibit|dispute|law)",
    re.I,
)
# Blocks that belong to the site, wherever they stand. They are matched whole, less their closing punctuation.
CONTROLS = re.compile(
    r"skip (to|navigation)\b.{0,30}|(go |back |return |scroll )(back )?to (the )?top.{0,20}|(table of )?contents"
    r"|(on|in) this (page|article)|jump to( \w+)?|(select|choose|change)( a| your)? (language|region|country)"
    r"|(print|share|download|copy)( (this|as|the|a))?( (page|article|link|pdf))?"
    r"|(open |close |toggle |main )?(menu|navigation)"
    r"|(expand|collapse|accept|reject|allow|decline) all( cookies)?"
    r"|(read|show|learn|see) (more|less)|loading|advertisement"
    r"|(was|did you find) this (\w+ )?(helpful|useful).{0,30}|\d+ (out )?of \d+ found this helpful|\d+ min(ute)?s? read"
    r"|(related|recently viewed|popular) articles|(log|sign) ?(in|up)|search|close"
    r"|(©|\(c\) ?\d{4}|copyright (©|\(c\)|\d{4})).{0,160}|.{0,80}(©|\d{4}).{0,60}all rights reserved.{0,80}"
    r"|((english|deutsch|français|español|italiano|português|nederlands|polski|svenska|dansk|norsk|suomi|türkçe|русский"
    r"|čeština|日本語|한국어|简体中文|繁體中文|中文|العربية|bahasa \w+|tiếng việt)( ?\([^()]{2,25}\))?[\s|,/]*)+"
    r"|(request|ray|trace|session|correlation|build) id\b.{0,80}"
    r"|(page )?(generated|rendered|served) (at|on|in|by) .{0,60}",
    re.I,
)
# What a site says around a document. The document may say the same, so these count only at its two ends.
PITCHES = re.compile(
    r"(we|this (web)?site) uses? cookies|by clicking .?accept"
    r"|cookie (settings|preferences)|newsletter|subscribe (to|for|now)"
    r"|get started|(start|try) .{0,25}\b(free|today|now)\b"
    r"|(request|book|get) a demo|(contact|talk to) sales|ready to |\d ?% off"
    r"|sign up (for|to|now|today)|follow us|download (the|our) app"
    r"|enable javascript|your browser (is|does)|we.re hiring"
    r"|protected by recaptcha|free (delivery|shipping)|join (us|our|over|thousands|millions)|stay (up to date|in the)",
    re.I,
)
# The controls of a consent panel, whose text is long and reads just like a policy.
CONSENT = re.compile(
    r"((accept|reject|allow|decline) all( cookies)?|always active|(confirm|save) my (choices|preferences))$", re.I
)
BINDING = re.compile(
    r"\b(these terms|this (agreement|policy|notice)|shall|must|may|will|liab\w+|arbitrat\w+|third.part\w+)\b", re.I
)
# What differs with each request: the query of an address that is written out, long random identifiers,
# and the note that a link may carry for screen readers.
TOKENS = re.compile(
    r"(?<=[\w/])\?[\w.%-]{1,60}=[^\s)\]>]*(?<![.,;:])"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?=[0-9a-f]{0,23}[a-f])[0-9a-f]{24,}\b"
    r"|(?i:\(?(?:link )?opens (?:in )?(?:a )?new (?:window|tab)\)?)"
)
MENU_LINKS = 5  # so many links with no text between them are a menu
OUTSKIRTS = 600  # characters of prose beyond a menu or before the title that may still be the site's own
LONGEST_CONTROL = 240
LONGEST_PITCH = 500


def is_title(text: str) -> bool:
    brief = len(text) <= 80 and len(text.split()) <= 10 and not text.endswith((".", ":")) and not text.startswith("We ")
    return brief and bool(TITLE.search(text))


def document_blocks(blocks: list[Block], *, selected: bool) -> list[Block]:
    """Return the blocks of the document itself. What the operator selected keeps both its ends."""
    blocks = without_stamps([_without_tokens(block) for block in blocks])
    if not selected and any(map(_is_prose, blocks)):
        blocks = _between_menus(_without_consent(blocks))
        blocks = blocks[_start(blocks) : _end(blocks)]
    return _without_contents(_without_links([block for block in blocks if block.text and not _is_control(block)]))


def _without_tokens(block: Block) -> Block:
    if "?" in block.text or "pens " in block.text or re.search("[0-9a-f]{12}", block.text):
        return block._replace(text=" ".join(TOKENS.sub("", block.text).split()))
    return block


def _is_control(block: Block) -> bool:
    if len(block.text) > LONGEST_CONTROL or (block.item and not block.linked and len(block.text) < 12):
        return False  # "Search" may be one of a list of services
    return bool(CONTROLS.fullmatch(block.text.strip(" .:…›»→↑"))) and not BINDING.search(block.text)


def _is_pitch(block: Block) -> bool:
    text = block.text
    return len(text) <= LONGEST_PITCH and not block.item and bool(PITCHES.search(text)) and not BINDING.search(text)


def _is_prose(block: Block) -> bool:
    if block.heading or block.linked:
        return False
    long = len(block.text) > 150 or (len(block.text) > 30 and block.text.rstrip("\"”’')").endswith((*".:;。",)))
    return long and not _is_control(block)


def _without_consent(blocks: list[Block]) -> list[Block]:
    """Drop a consent panel that comes above the title, or below the site's copyright line."""
    controls = [i for i, block in enumerate(blocks) if len(block.text) < 60 and CONSENT.search(block.text)]
    if not controls:
        return blocks
    titles = [
        i for i, block in enumerate(blocks) if block.heading and is_title(block.text) and "ookie" not in block.text
    ]
    if titles and controls[0] < titles[0] and not any(map(_is_footer, blocks[: titles[0]])):
        return blocks[titles[0] :]
    footers = [i for i, block in enumerate(blocks[: controls[0]]) if _is_footer(block)]
    return blocks[: footers[-1] + 1] if footers and any(map(_is_own, blocks[: footers[-1]])) else blocks


def _is_footer(block: Block) -> bool:
    return "©" in block.text and _is_control(block)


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


def _start(blocks: list[Block]) -> int:
    """Return where the document starts: at its title, else at its first words or the heading above them."""
    first = next((i for i, block in enumerate(blocks) if _is_own(block)), None)
    titles = [
        i for i, block in enumerate(blocks[:first]) if not block.linked and not block.item and is_title(block.text)
    ]
    if titles:
        return next((i for i in titles if blocks[i].heading), titles[0])
    first = next((i for i, block in enumerate(blocks) if _is_prose(block) and not _is_pitch(block)), 0)
    while first and blocks[first - 1].heading:
        first -= 1
    return first


def _is_own(block: Block) -> bool:
    """Say whether a block is prose that only the document would hold, wherever it stands."""
    text = block.text
    return _is_prose(block) and (
        len(text) > OUTSKIRTS or (not _is_pitch(block) and bool(LEGAL.search(text) or BINDING.search(text)))
    )


def _end(blocks: list[Block]) -> int:
    """Return where the document ends: at the first sign of the site after its last words."""
    end = len(blocks)
    in_prose = False  # above the last prose, a lone link or control may be the document's own
    for index in reversed(range(len(blocks))):
        block = blocks[index]
        if _is_own(block) or (in_prose and _is_prose(block) and len(block.text) > LONGEST_CONTROL):
            break
        if _is_pitch(block) and not _under_own_heading(blocks, index):
            end = index if not in_prose or block.heading or block.linked else end
        elif _is_prose(block):
            in_prose = True
        elif _is_footer(block) or (
            not in_prose and (_is_control(block) or (block.linked and not _is_cited(blocks, index)))
        ):
            end = index
    while end and blocks[end - 1].heading and not blocks[end - 2].text.endswith(":"):
        end -= 1
    return end


def _under_own_heading(blocks: list[Block], index: int) -> bool:
    """Say whether "We use cookies…" is the document's last clause rather than a banner."""
    above = blocks[index - 1]
    named = above.text[:1].isdigit() or above.text.lower() in ("cookies", "newsletter") or is_title(above.text)
    return index > 0 and above.heading and named


def _is_cited(blocks: list[Block], index: int) -> bool:
    """Say whether a bare link is something that the text names, such as an address or one of a list of partners."""
    block = blocks[index]
    if block.local or block.links > 1:
        return False
    if re.search(r"@|protected\]|^https?://|^www\.", block.text):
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
