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
| `footnote` | `annually`, where a note says that all its prices are billed so                    |
| `discount` | the percentages that it says are off, other than for paying by the year            |
| `audience` | whom its main heading says that it is for, such as `nonprofits`                    |
| `choice`   | what the tabs, menus and sliders above its prices are set to, one on each line     |
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice, pairwise
from urllib.parse import urlsplit

from tracker.model.rates import PERCENT
from tracker.model.reading import Page
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import CLICKABLE, HIDDEN, SELECTED
from tracker.page.model import PageModel
from tracker.page.money import has_sign
from tracker.page.signs import DOLLAR_NAMES, DOLLARS

Context = dict[str, str]

DEFAULT = "default"
USUAL = ("en", "us", "usd")  # what a site means where it names no other
TAIL = 200_000  # bytes of scripts that may follow the last tags
LONGEST_LABEL = 40
LONGEST_NOTE = 200
TOGGLE_LINES = 4
CONTROL_LINES = 25  # above the first price

# The codes of the usual markets and their languages. Domains such as `.io` and `.co` are anyone's, and are left out.
CODE = (
    "(?:ae|ar|at|au|be|bg|br|ca|ch|cl|cn|cs|cz|da|de|dk|ee|el|en|es|eu|fi|fr|gb|gr|he|hk|hr|hu|id|ie|il|in|it|ja|jp|ko|kr"
    "|lt|lu|lv|mx|my|nb|ng|nl|no|nz|pe|ph|pl|pt|ro|ru|sa|se|sg|si|sk|sv|th|tr|tw|ua|uk|us|vi|vn|za|zh)"
)
PLACE = rf"{CODE}(?:[-_][a-z]{{2,4}})?|[a-z]{{2}}[-_]{CODE}"
IN_HOST = re.compile(rf"^({PLACE})\.(?=.+\.)|\.({CODE})$")
IN_PATH = re.compile(rf"/({PLACE}|europe|emea|apac|latam|australia|canada|india)(?=/|$)")
IN_QUERY = re.compile(r"\b(?:country|region|locale|market|geo|currency|gl|cc)(?:_?code)?=([a-z_-]{2,12})\b")
LOCALE = re.compile(rb"""<html[^>]*\slang=["']?[a-z]{2,3}[-_]([a-z]{2})\b""", re.I)
BOXES = (b"div", b"section", b"main", b"article", b"ul", b"table", b"script")
SHARE = re.compile(r"(\d\d?(?:[.,]\d\d?)?) ?%")
TELLING = re.compile(r"VAT|GST|[Tt]ax|MwSt|TVA|TTC|IVA|BTW|Monthly")  # in a menu or a footer
OTHER_DOLLAR = re.compile("|".join(DOLLARS[1:]))
DOLLAR = re.compile(rf"\b(?:{'|'.join(DOLLARS)})\b|(?:{'|'.join(DOLLAR_NAMES)})(?= [Dd]ollar)")
STANDS_OUT = re.compile(r"(?<![:\w-])(?:bg-(?!transparent)|shadow|ring|font-(?:semi)?bold|underline|\S*primary)")
DIMMED = re.compile(r"(?<![:\w-])(?:text-(?:muted|\w+-[3-6]00)|opacity-[1-8]|\S*(?:outline|secondary|ghost|inactive))")


def context_of(fetched: Page, language: str | None, *, html: bool = True) -> Context:
    found = {"region": _region(fetched.url), "language": language}
    if html:
        declared = LOCALE.search(fetched.body, 0, 4096)
        found |= {"locale": _place(declared[1].decode().lower() if declared else ""), "end": _end(fetched.body)}
    return {key: value for key, value in found.items() if value}


def price_context(fetched: Page, page: PageModel, price: Line | None = None) -> Context:
    """Return all but the currency. `price` is the line of the page's main price, if it has one."""
    lines = (*page.lines, *page.asides_with(TELLING))
    shown = [line for line in lines if len(line.text) < LONGEST_NOTE and not line.marks & HIDDEN]
    found = context_of(fetched, page.language) | _tax(shown, price)
    if price:
        return found
    return found | _toggle(shown) | _footnote(shown) | _discount(shown) | _choice(page) | _audience(page)


def currency_of(page: PageModel, currencies: Iterable[str | None]) -> Context:
    """`currencies` are those of the page's prices. A picker may say that `$` is another dollar."""
    counts = Counter(code for code in currencies if code and code != PERCENT)
    main = " ".join(sorted(code for code, times in counts.items() if 2 * times > max(counts.values())))
    return {"currency": (main == "USD" and _picked_dollar(page)) or main} if main else {}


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
            rate = SHARE.search(line.lower, said.start(), said.end() + 10)
            found = {"tax": "excluded" if said is without else "included"}
            return found | ({"tax_rate": rate[1].replace(",", ".")} if rate else {})
    return {}


def _footnote(shown: list[Line]) -> Context:
    notes = (line for line in shown if line.text[0] == "*" or line.lower.startswith(("all ", "price")))
    yearly = any(words.BILLED_ANNUALLY.within(line.folded) and not has_sign(line.text) for line in notes)
    return {"footnote": "annually"} if yearly else {}


def _discount(shown: list[Line]) -> Context:
    said = (line.lower for line in shown if "%" in line.text and words.BARGAINS.within(line.folded))
    shares = {share for text in said if not words.ANNUAL_SIDE.within(text) for share in SHARE.findall(text)}
    return {"discount": " ".join(sorted(shares)).replace(",", ".")} if shares else {}


def _audience(page: PageModel) -> Context:
    said = words.FAVOURED.pattern.search(" ".join(line.folded for line in page.title))
    return {"audience": said[0]} if said else {}


def _choice(page: PageModel) -> Context:
    """A way of hosting, a data centre or a number of contacts. Billing, tax and currency have their own keys."""
    first = min((line.index for line in page.money if not line.marks & HIDDEN), default=0)
    above = page.lines[max(0, first - CONTROL_LINES) : first]
    controls = (line for line in above if line.marks & CLICKABLE or line.element.tag in ("select", "label"))
    chosen = {
        line.folded
        for line in controls
        if line.marks & (SELECTED | HIDDEN) == SELECTED and len(line.text) < LONGEST_LABEL
        if not (_side(line.folded) or words.TAX_HINT.within(line.lower) or words.PRICES.within(line.lower))
    }
    chosen |= {slider.get("value", "") for slider in page.root.iter("input") if slider.get("type") == "range"}
    return {"choice": "\n".join(sorted(chosen))} if any(chosen) else {}


def _toggle(shown: list[Line]) -> Context:
    """A toggle is two short labels, one for each side, with no price between them."""
    labels = [(n, side) for n, line in enumerate(shown) if (side := _side(line.folded))]
    for (first, side), (second, other) in pairwise(labels):
        between = shown[first : second + 1]
        if side != other and len(between) <= TOGGLE_LINES and not any(has_sign(line.text) for line in between):
            chosen = _switched(shown[first], side, other) or _stronger({side: shown[first], other: shown[second]})
            return {"billing": chosen} | _saving(" ".join(line.lower for line in shown[first : second + 3]))
    return next(filter(None, (_lone_label(shown[n], side) for n, side in labels)), {})


def _lone_label(label: Line, side: str) -> Context:
    """A menu shows only its chosen side, a switch the side that it turns on, and one line may name both."""
    if label.element.tag == "select":
        return {"billing": side} | _saving(" ".join(label.element.itertext()).lower())
    saving = _saving(label.lower) if words.ANNUAL_SIDE.within(label.lower) else {}
    if chosen := _switched(label, "monthly" if side == "annually" else "annually", side):
        return {"billing": chosen} | saving
    both = side == "monthly" and words.YEARLY.within(label.lower) and words.MONTHLY.opens(label.lower)
    return {"billing": "unknown"} | saving if (saving or both) and not has_sign(label.text) else {}


@lru_cache(maxsize=1024)
def _side(text: str) -> str | None:
    if len(text) > LONGEST_LABEL or text.startswith("/") or not (label := words.SIDE_LABEL.pattern.match(text)):
        return None
    return "annually" if words.ANNUAL_SIDE.within(label[0]) or label[0].startswith("12") else "monthly"


def _stronger(labels: dict[str, Line]) -> str:
    (side, one), (other, two) = labels.items()
    mine, theirs = _weight(one, two), _weight(two, one)
    return "unknown" if mine == theirs else side if mine > theirs else other


def _weight(label: Line, other: Line) -> tuple[bool, int]:
    """The chosen side is marked so, or its classes make it stand out."""
    around = (label.element, *islice(label.element.iterancestors(), 2))
    own = (element for element in around if element not in other.element.iterancestors())
    classes = " ".join(each.get("class", "") for each in own)
    return bool(label.marks & SELECTED), len(STANDS_OUT.findall(classes)) - len(DIMMED.findall(classes))


def _switched(label: Line, off: str, on: str) -> str | None:
    """Return the side that the one switch beside a label is on."""
    holder = label.element.getparent() if label.element.tag != "label" or not len(label.element) else label.element
    parts = islice(() if holder is None else holder.iter(), 16)
    switches = [part for part in parts if part.get("type") == "checkbox" or part.get("role") == "switch"]
    if len(switches) != 1:
        return None
    return on if switches[0].get("checked") is not None or switches[0].get("aria-checked") == "true" else off


def _saving(text: str) -> Context:
    if free := words.FREE_MONTHS.pattern.search(text):
        return {"saving": f"{100 * int(free[free.lastindex or 0]) / 12:.1f}"}
    share = None if words.UP_TO.within(text) else SHARE.search(text)
    return {"saving": share[1].replace(",", ".")} if share else {}


def _picked_dollar(page: PageModel) -> str | None:
    """Return the currency that a picker is set to: the option that is marked, or the only one on show."""
    lines = (*page.lines, *page.asides_with(OTHER_DOLLAR))
    short = (line for line in lines if len(line.text) < LONGEST_LABEL and not line.marks & HIDDEN)
    found = ((code[0], line) for line in short if (code := DOLLAR.search(line.text)) and line not in page.money)
    options = [(DOLLAR_NAMES.get(code, code), line) for code, line in found]
    codes = {code for code, line in options if line.marks & SELECTED} or {code for code, _ in options}
    return codes.pop() if len(codes) == 1 else None
