"""From a vendor's home page to its pricing and terms pages. A page counts only if it can be read."""

import re
from collections.abc import Iterable
from urllib.parse import urljoin

from lxml.html import HtmlElement

from tracker import rules
from tracker.config.importing import kind_of, page_of
from tracker.config.secrets import query_secrets
from tracker.config.settings import SourceSettings
from tracker.config.vendors import KIND_KEYS
from tracker.fetch import urls
from tracker.fetch.errors import FetchError
from tracker.fetch.fetcher import Fetcher
from tracker.model.fetching import Failure
from tracker.model.items import Items
from tracker.model.kinds import KindName
from tracker.model.rates import Rate
from tracker.model.reading import Options, Page, UnreadableError
from tracker.model.text import fold, tidy
from tracker.model.value import Value
from tracker.page.tree import parse

MOST_TRIES = 3  # links, for each page that is looked for
MANY_RATES = 4  # on a page whose address does not say that it is about prices
USUAL_PATHS = ("/pricing", "/plans")  # for a menu that only scripts can show
LONGEST_LABEL = 45  # a longer text is a headline that merely uses the word
PRICING = r"\b(?:pricing|prices?|plans|preise|tarife|tarifs?|prix|precios|planes|pre[cç]os|planos)\b|料金|価格"
DOCUMENTS = {
    "Terms": r"\b(?:terms|tos|eula|agb|nutzungsbedingungen|geschäftsbedingungen|cg[uv]|conditions|t[eé]rminos|"
    r"condiciones|termos)\b|規約",
    "Privacy": r"\b(?:privacy|datenschutz\w*|confidentialit[eé]|privacidade?)\b|プライバシー|個人情報",
}
NOT_A_DOCUMENT = r"\b(?:choices|settings|preferences|cookies?|glossary)\b"
TRACKING = r"(?<=[?&])(?:utm_\w+|ref)=[^&]*&?"
ARTICLE = r"/(?:blog|news|posts?|articles?|changelog)/"


class Found(Value, frozen=True):
    kind: KindName
    url: str
    page: Page
    items: Items
    name: str = ""
    render: bool = False
    rates: dict[str, Rate] = {}  # noqa: RUF012 - msgspec copies it
    notes: tuple[str, ...] = ()


class Discovery(Value, frozen=True):
    name: str  # the vendor's, as its site gives it; empty if the site could not be reached
    found: list[Found]  # the main page first; empty if that could not be read
    misses: dict[str, str]  # why each other page that was tried is of no use


class Link(Value, frozen=True):
    url: str
    text: str
    path: str


async def discover(fetcher: Fetcher, url: str, options: Options, *, render: bool = False) -> Discovery:
    """Take a home page or a pricing page; or, going by its path, one terms or product page."""
    scout = Scout(fetcher, options, render)
    kind = KIND_KEYS[kind_of(None, url)]
    fetcher.secrets.admit(SourceSettings(kind, url))
    start = await scout.fetch(kind, url)
    if start is None:
        return Discovery("", [], scout.misses)
    root = tree(start)
    name = vendor_name(root, urls.parse(url).host)
    if kind != "plans":
        only = await scout.first(kind, [url])
        return Discovery(name, [only] if only else [], scout.misses)

    links = links_in(root, start.url)
    if (pricing := await scout.first("plans", pricing_candidates(url, start.url, links))) is None:
        return Discovery(name, [], scout.misses)
    if pricing.page is not start:
        links += links_in(tree(pricing.page), pricing.page.url)
    return Discovery(name, await with_documents(pricing, links, scout), scout.misses)


def pricing_candidates(url: str, final_url: str, links: list[Link]) -> list[str]:
    path, linked = urls.parse(url).path, best(links, PRICING)
    if path == "/":  # a home page's teaser may show only some of the plans
        return [*linked, url, *(urljoin(final_url, usual) for usual in USUAL_PATHS)]
    # A page named as pricing is what was meant, and another may be another product's.
    return [url] if re.search(PRICING, fold(path)) else [url, *linked]


async def with_documents(pricing: Found, links: list[Link], scout: "Scout") -> list[Found]:
    """Return the pricing page, and the terms and privacy policy that the links lead to."""
    found = [pricing]
    links = [link for link in links if not re.search(NOT_A_DOCUMENT, link.text)]
    # Few terms need a browser, even where prices do.
    plain = Scout(scout.fetcher, scout.options, render=False) if scout.render else scout
    for title, words in DOCUMENTS.items():
        taken = {page_of(one.url) for one in found}
        candidates = best([link for link in links if page_of(link.url) not in taken], words)
        if document := await plain.first("terms", candidates, title) or await scout.first("terms", candidates, title):
            found.append(document)
    return found


class Scout:
    def __init__(self, fetcher: Fetcher, options: Options, render: bool) -> None:
        self.fetcher, self.options, self.render = fetcher, options, render
        self.pages: dict[str, Page | None] = {}
        self.misses: dict[str, str] = {}

    async def fetch(self, kind: KindName, url: str) -> Page | None:
        if url not in self.pages:
            response = await self.fetcher.get(url, SourceSettings(kind, url, options=self.options, render=self.render))
            if isinstance(response, Failure):
                self.pages[url], self.misses[url] = None, response.reason
            else:
                self.pages[url] = response
        return self.pages[url]

    async def first(self, kind: KindName, candidates: Iterable[str], name: str = "") -> Found | None:
        """Return the first that can be read. Failing that, a page of rates alone will do, but no passing mention."""
        options, rated = Options(language=self.options.language) if name else self.options, None
        for url in dict.fromkeys(candidates):
            if page := await self.fetch(kind, url):
                reading = self.fetcher.secrets.checked(rules.read(kind, page, options))
                if not reading.refusal:
                    return Found(kind, url, page, reading.items, name, self.render, reading.rates, reading.notes)
                enough = len(reading.rates) >= (1 if re.search(PRICING, fold(url)) else MANY_RATES)
                if enough and not rated and not options.plans:
                    rated = Found(kind, url, page, {}, name, self.render, reading.rates)
                else:
                    self.misses[url] = reading.refusal
        return rated


def tree(page: Page) -> HtmlElement:
    try:
        return parse(page)
    except UnreadableError:
        return parse(Page(b"<html></html>"))


def links_in(root: HtmlElement, base: str) -> list[Link]:
    """Return the links within the site. Others' terms, such as a CAPTCHA's, are not the vendor's."""
    links = []
    stated = root.find("head/base[@href]")
    for anchor in root.iterfind(".//a[@href]"):
        try:
            start = base if stated is None else str(urls.parse(stated.get("href", ""), base))
            host, target = urls.parse(base).host, urls.parse(anchor.get("href", ""), start)
        except FetchError:
            continue
        path = fold(target.path).replace("_", "-")
        # Saved in the settings, a link with `env:NAME` would have that variable sent to the site.
        if urls.same_site(target.host, host) and not query_secrets(str(target)) and not re.search(ARTICLE, path):
            text = fold(" ".join(anchor.itertext()) or anchor.get("aria-label", ""))
            url = re.sub(TRACKING, "", str(target)).rstrip("?&")
            links.append(Link(url, text if len(text) <= LONGEST_LABEL else "", path))
    return links


def best(links: list[Link], words: str) -> list[str]:
    """Return the likeliest URLs: named in both text and path first, then the least deep."""

    def clues(link: Link) -> int:
        return 2 * bool(re.search(words, link.text)) + bool(re.search(words, link.path))

    ranked = sorted(
        filter(clues, links), key=lambda link: (-clues(link), link.path.rstrip("/").count("/"), len(link.url))
    )
    return list(dict.fromkeys(link.url for link in ranked))[:MOST_TRIES]


def vendor_name(root: HtmlElement, host: str) -> str:
    """Return the words of a title that spell the domain, else the name that the site states, else the host."""
    meta = root.find(".//meta[@property='og:site_name']")
    stated = "" if meta is None else tidy(meta.get("content", ""))
    host = host.removeprefix("www.")
    labels = [label for label in host.split(".")[:-1] if label not in ("co", "com", "org")] or [host]  # acme.co.uk
    words = re.findall(r"\w+", f"{stated} {root.findtext('head/title', '')}"[:500])
    phrases = (" ".join(words[start : start + length]) for start in range(len(words)) for length in (1, 2, 3))
    spelled = (phrase for phrase in phrases if letters(phrase) == letters(labels[-1]))
    name = re.split(r" [-–—·•] |[|｜:]", stated)[0].strip()
    return next(spelled, name if 0 < len(name) <= LONGEST_LABEL else host)


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
