"""What the authors of shops call things in class names and ids. The patterns match what `names` returns."""

import re

from lxml.html import HtmlElement

from tracker.extract.offers.words import any_of

CAMEL = re.compile("(?<=[a-z])(?=[A-Z])")

ELSEWHERE = any_of(
    r"related|recommend|similar|up ?sell|cross ?sell|also (?:bought|like|viewed)|recently|bought together|sponsored",
    r"mini ?(?:cart|basket|bag)|(?:cart|basket) (?:drawer|dropdown|popup|total)|header (?:cart|basket)",
    r"\b(?:mega ?menu|nav ?bar|navigation|breadcrumbs?|cookies?|consent|newsletter|announcement)\b",
    r"\b(?:site|page|global) footer|^\s*footer\b",
)
CARD = any_of(r"carousel|\bproduct (?:card|tile|teaser|miniature)\b|\baccessor(?:y|ies)\b")
ASIDE = any_of(r"side ?(?:bar|panel)|\b(?:modal|popup|popover|tooltip|dialog|drawer|reviews|comments|faq)\b")
CHOICE = any_of(
    r"swatch|\bsizes\b|\b(?:size|colou?r|variant|variation|option)s? (?:list|item|select|pick|button|value|choose)"
)
PICKER = any_of(r"size|colou?r|variant|variation|option|attribute")
HEADING = any_of(r"(?:product|item|prod) *(?:name|title)|page *heading")
NOT_THE_HEADING = any_of(r"breadcrumb|sticky|modal|popup|\blogo\b|mini ?cart|related|recommend")
GRID = any_of(r"col|row|container|section|grid|wrap")

PRICE = any_of(r"pri[cjs]e?|preis|prix|pre[czç]+[io]|\bpret|\bcen[ay]|fiyat|hinta|\b(?:prc|amount|cost|money|sales?)\b")
CENTS = any_of(r"cents?\b|decimal|fraction|penny|pence|\bsup")
CURRENT_PRICE = any_of(
    r"current|final|special|\bsales?\b|\bour|\bnow\b|actual|\bmain\b|buy ?box|\bnew\b|product price|selling"
)
FORMER_PRICE = any_of(
    r"strike|line through|crossed|\b(?:old|was|before|previous|original|list|retail|regular|normal) ?price",
    r"compare(?: at)? ?price|price +(?:old|was|before|previous|original|compare|standard|regular)\b",
    r"\b(?:rrp|msrp|uvp|was|old|former|barre|tachado)\b",
)
OTHER_PRICE = any_of(
    r"shipping|deliver|postage|saving|\bsave\b|per unit|\bppu\b|unit price|price unit|instal+ment|eco ?tax",
    r"monthly|financ|leasing|subscri|coupon|voucher|warrant|insur|\btier|loyalty|member|deposit|convert|approx",
)

BUY = any_of(r"add ?(?:to|2)? ?(?:cart|basket|bag)|\bbuy (?:button|btn|now)|\b(?:btn|button) (?:buy|cart)\b")
STOCK = any_of(r"stock|availab|inventory|sold ?out|disponib|verf[uü]gbar|lieferbar")
SOLD_OUT = any_of(r"\bout ?of ?stock|\bsold ?out")
SKU = any_of(r"\bsku\b|\b(?:product|item|article) (?:code|number|ref(?:erence)?)\b")
ID_FIELD = any_of(
    r"(?:.*[ _-])?sku|products?[ _-]?(?:id|code)|id[ _-]product|item[ _-]?(?:id|number)|pid|add-to-cart|product"
)

HIDING_CLASS = re.compile(r"(?:^|\s)(?:(?!visually|overflow)[a-z]+-)?(?:hidden|hide|d-none|invisible)(?:\s|$)")
# A template's conditions are still in the page only until its script has run.
HIDING_ATTRIBUTES = frozenset({"hidden", "v-if", "v-else", "v-show", "v-cloak", "x-cloak", "ng-cloak"})
SHOWING_CLASS = re.compile(r"\bd-(?:sm|md|lg|xl)-(?!none)|\b(?:sm|md|lg|xl):(?:block|flex|grid|inline)")
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)


def names(element: HtmlElement) -> str:
    """Return what the markup calls an element, as lower-case words."""
    get = element.get
    written = f"{get('class', '')} {get('id', '')} {get('itemprop', '')} {get('data-testid') or get('data-test', '')}"
    return CAMEL.sub(" ", written[:400]).lower().replace("_", " ").replace("-", " ")


def is_hidden(element: HtmlElement) -> bool:
    # A class such as `d-none` may be undone for wide screens by the next one.
    classes = element.get("class", "")
    by_class = HIDING_CLASS.search(classes) and not SHOWING_CLASS.search(classes)
    by_attribute = not HIDING_ATTRIBUTES.isdisjoint(element.keys())
    return bool(by_class or by_attribute or HIDING_STYLE.search(element.get("style", "")))


def is_disabled(element: HtmlElement) -> bool:
    named = re.search(r"(?:^|[\s-])disabled(?:\s|$)", element.get("class", ""))
    return bool(named or element.get("disabled") is not None or element.get("aria-disabled") == "true")
