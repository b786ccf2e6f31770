"""What a page was like when it came, apart from what it says. A key is left out where the page does not tell.

| key        | value                                                                              |
|------------|------------------------------------------------------------------------------------|
| `region`   | the country or language that its address names after redirects, else `default`     |
| `locale`   | the country in its `lang`, else `default`                                          |
| `language` | of its words                                                                       |
| `end`      | `closed` by its last tags; `open`, as HTML allows; or `cut` within an element      |
| `currency` | those of most of its prices                                                           |
| `tax`      | `included` or `excluded`, and `tax_rate` in percent                                |
| `billing`  | the side that its toggle shows, or `unknown`; `saving` is the percent that it cites|
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice, pairwise
from urllib.parse import urlsplit

from tracker.model.reading import Page
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import HIDDEN, SELECTED
from tracker.page.model import PageModel
from tracker.page.money import has_sign
from tracker.page.signs import DOLLARS

Context = dict[str, str]

DEFAULT = "default"
USUAL = ("en", "us", "www")  # what a site means where it names no other
TAIL = 200_000  # bytes of scripts that may follow the last tags
LONGEST_LABEL = 40
LONGEST_NOTE = 200
TOGGLE_LINES = 4

PLACE = r"[a-z]{2}(?:[-_][a-z]{2})?"
# Countries' own domains, but not those such as `.io` and `.ai` that anyone uses.
IN_HOST = re.compile(rf"^({PLACE})\.(?=.+\.)|\.(?!ai|io|co|me|tv|so|sh|to|ly|fm|gg|cc|im|is|do|la)([a-z]{{2}})$")
IN_PATH = re.compile(rf"(?<=/)({PLACE}|eur|usa|aus|can|gbr|europe|emea|apac|latam)(?=/)")
IN_QUERY = re.compile(rf"\b(?:country|region|locale|market|geo|gl|cc)(?:_?code)?=({PLACE})\b")
LOCALE = re.compile(rb"""<html[^>]*\slang=["']?[a-z]{2,3}[-_]([a-z]{2})\b""", re.I)
BOXES = (b"div", b"section", b"main", b"article", b"ul", b"table", b"script")
PERCENT = re.compile(r"(\d\d?(?:[.,]\d\d?)?) ?%")
OTHER_DOLLAR = re.compile("|".join(DOLLARS[1:]))
DOLLAR = re.compile(rf"\b(?:{'|'.join(DOLLARS)})\b")
STANDS_OUT = re.compile(r"(?<![:\w-])(?:bg-(?!transparent)|shadow|ring|font-(?:semi)?bold|underline|\S*primary)")


def context_of(fetched: Page, language: str | None, *, html: bool = True) -> Context:
    found = {"region": _region(fetched.url), "language": language}
    if html:
        declared = LOCALE.search(fetched.body, 0, 4096)
        found |= {"locale": _place(declared[1].decode().lower() if declared else ""), "end": _end(fetched.body)}
    return {key: value for key, value in found.items() if value}


def price_context(
    fetched: Page, page: PageModel, currencies: Iterable[str | None], price: Line | None = None
) -> Context:
    """`currencies` are those of the prices that were read. `price` is the line of the main one, if there is one."""
    shown = [line for line in page.lines if len(line.text) < LONGEST_NOTE and not line.marks & HIDDEN]
    found = context_of(fetched, page.language) | _tax(shown, price) | _toggle(shown)
    counts = Counter(filter(None, currencies))
    counts = counts or Counter(each.currency for found in page.money.values() for each in found if each.currency)
    if counts:
        main = " ".join(sorted(code for code, times in counts.items() if 2 * times > max(counts.values())))
        found["currency"] = (main == "USD" and _picked_dollar(page, shown)) or main
    return found


def _region(url: str) -> str | None:
    """A file has none. The address of an archived capture ends with that of its page."""
    if not (starts := [start.start() for start in re.finditer("https?://", url.partition("?")[0])]):
        return None
    parts = urlsplit(url[starts[-1] :].lower())
    hosts = (name for names in IN_HOST.findall(parts.hostname or "") for name in names)
    return _place(*hosts, *IN_PATH.findall(parts.path), *IN_QUERY.findall(parts.query))


def _place(*names: str) -> str:
    codes = {code for name in names for code in re.split("[-_]", name) if code and code not in USUAL}
    return "-".join(sorted(codes)).replace("gb", "uk") or DEFAULT


def _end(body: bytes) -> str:
    if any(body.rfind(tag, -TAIL) >= 0 for tag in (b"</html>", b"</body>", b"</HTML>", b"</BODY>")):
        return "closed"
    unclosed = any(body.count(b"<" + tag) > body.count(b"</" + tag) for tag in BOXES)
    return "cut" if unclosed or body.rfind(b"<") > body.rfind(b">") else "open"


def _tax(shown: list[Line], price: Line | None) -> Context:
    """Go by the chosen side of a switch, else by the note that is nearest to the price, else by the first."""
    notes = [line for line in shown if words.TAX_HINT.within(line.lower)]
    for line in sorted(notes, key=lambda line: (not line.marks & SELECTED, abs(line.index - (price or line).index))):
        without, within = words.WITHOUT_TAX.pattern.search(line.lower), words.WITH_TAX.pattern.search(line.lower)
        if said := min(filter(None, (without, within)), key=re.Match.start, default=None):
            rate = PERCENT.search(line.lower, said.start(), said.end() + 10)
            found = {"tax": "excluded" if said is without else "included"}
            return found | ({"tax_rate": rate[1].replace(",", ".")} if rate else {})
    return {}


def _toggle(shown: list[Line]) -> Context:
    """A toggle is two short labels, one for each side, with no price between them."""
    labels = [(n, side) for n, line in enumerate(shown) if (side := _side(line))]
    for (first, side), (second, other) in pairwise(labels):
        between = shown[first : second + 1]
        if side != other and len(between) <= TOGGLE_LINES and not any(has_sign(line.text) for line in between):
            weights = {side: _weight(shown[first], shown[second]), other: _weight(shown[second], shown[first])}
            chosen = "unknown" if weights[side] == weights[other] else max(weights, key=weights.__getitem__)
            chosen = _switched(shown[first], side, other) or chosen
            return {"billing": chosen} | _saving(" ".join(line.lower for line in shown[first : second + 3]))
    for n, side in labels:  # a menu shows only its chosen side, and a lone switch only the side that it turns on
        if shown[n].element.tag == "select" or (side := _switched(shown[n], _opposite(side), side, lone=True) or ""):
            return {"billing": side} | _saving(" ".join(shown[n].element.itertext()).lower())
    return {}


def _opposite(side: str) -> str:
    return "monthly" if side == "annually" else "annually"


def _side(line: Line) -> str | None:
    text = line.folded
    if len(text) > LONGEST_LABEL or text.startswith("/") or not (label := words.SIDE_LABEL.pattern.match(text)):
        return None
    return "annually" if words.ANNUAL_SIDE.within(label[0]) else "monthly"


def _weight(label: Line, other: Line) -> tuple[bool, int]:
    """The chosen side is marked so, or its classes make it stand out."""
    around = (label.element, *islice(label.element.iterancestors(), 2))
    own = (element for element in around if element not in other.element.iterancestors())
    return bool(label.marks & SELECTED), len(STANDS_OUT.findall(" ".join(each.get("class", "") for each in own)))


def _switched(label: Line, off: str, on: str, *, lone: bool = False) -> str | None:
    """Return the side that the one switch beside a label is on."""
    holder = label.element if lone and len(label.element) else (label.box.parent or label.box).element
    parts = islice(holder.iter(), 16)
    switches = [part for part in parts if part.get("type") == "checkbox" or part.get("role") == "switch"]
    if len(switches) != 1:
        return None
    return on if switches[0].get("checked") is not None or switches[0].get("aria-checked") == "true" else off


def _saving(text: str) -> Context:
    if free := words.FREE_MONTHS.pattern.search(text):
        return {"saving": f"{100 * int(free[free.lastindex or 0]) / 12:.1f}"}
    share = None if words.UP_TO.within(text) else PERCENT.search(text)
    return {"saving": share[1].replace(",", ".")} if share else {}


def _picked_dollar(page: PageModel, shown: list[Line]) -> str | None:
    """Return the currency that a picker is set to: the option that is marked, or the only one on show."""
    lines = (*shown, *(line for line in page.asides_with(OTHER_DOLLAR) if not line.marks & HIDDEN))
    short = (line for line in lines if len(line.text) < LONGEST_LABEL)
    options = [(code[0], line) for line in short if (code := DOLLAR.search(line.text)) and line not in page.money]
    codes = {code for code, line in options if line.marks & SELECTED} or {code for code, _ in options}
    return codes.pop() if len(codes) == 1 else None
