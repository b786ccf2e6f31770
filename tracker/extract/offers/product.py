"""One product page. `weights.toml` chooses its price and stock. For the rest, the page fills the markup's gaps."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from itertools import chain
from typing import NamedTuple
from urllib.parse import parse_qs

from lxml.html import HtmlElement
from msgspec.structs import asdict, replace

from tracker.extract.offers import codes, prices, screening, stock, values, visible
from tracker.extract.offers.amounts import Shown, amounts
from tracker.extract.offers.layout import SAME_PRODUCT, Layout, likeness
from tracker.extract.offers.markup import Declared, filled, from_open_graph, from_schema
from tracker.extract.offers.selectors import selected
from tracker.extract.structured import json_ld, microdata
from tracker.extract.walls import SHELL, wall
from tracker.model.items import MAIN_OFFER, VARIANT, Availability, Offer
from tracker.model.reading import Options, Page, Reading, UnreadableError
from tracker.model.snapshot import PriceLine
from tracker.model.text import fold, tidy
from tracker.page import words
from tracker.page.context import currency_of, price_context
from tracker.page.language import custom
from tracker.page.lines import Line
from tracker.page.model import PageModel
from tracker.page.tree import parse

NO_PRODUCT = "no product with a price was found; check the URL, or set `fields` or `render: true` for this source"
NO_PRICE = "the page names the product but no price; if it shows one, set `fields` or `render: true` for this source"
FIRM = 1.5  # the least score of an unmarked price where the product is sold out: loose amounts are of other things
PRODUCT_ID = re.compile(r"(?i)(?:^|&)((?:products?_?|item_?|p)?id|p|product|item|sku)=([^&]*)")
UNEXPLAINED = ("price_from", "nominal", "address", "price_doubt", "stock_doubt")


class Choice(NamedTuple):
    """The main offer as the markup and the page give it, and the evidence behind it."""

    offer: Offer
    seen: Offer  # what the page alone says, but for the price
    price: Shown | None
    lines: dict[str, PriceLine]
    explanation: tuple[str, ...]


def read_product(fetched: Page, options: Options) -> Reading:
    whole = parse(fetched)
    blocked = wall(whole)
    page_title = tidy(whole.findtext("head/title") or "")
    page = PageModel(whole, options)
    layout, declared = _main_product(page, page_title, _address(whole), options.currency, fetched.time)
    currency = _declared_currency(declared) or options.currency
    page.currency = currency or custom(words.DOLLAR, page.tag) or page.currency
    buttons = visible.buy_buttons(layout)
    shown = amounts(layout, buttons, currency, _declared_prices(declared))

    claims = {each.source: _claim(each, shown) for each in declared}
    marked = filled(*claims.values())
    has_markup = len(declared) > 1 or marked.price is not None
    # Markup needs no JavaScript. And "Sign in", on a page that declares and shows its product, is only a dialog.
    if blocked and not (has_markup if blocked == SHELL else _is_on_sale(marked, buttons, shown)):
        raise UnreadableError(blocked)

    choice = _choose(layout, buttons, shown, claims, lone=_is_lone(declared))
    chosen = selected(page, options, choice.offer.currency or currency)
    offer = replace(choice.offer, **chosen, address=_place(fetched.url, layout.address))
    if has_markup:
        is_product = not screening.belies_markup(layout, marked, buttons, choice.price)
    else:
        is_product = screening.shows_product(layout, choice.seen, buttons, choice.price, shown)
    _refuse_unless_read(offer, page_title, options, is_product=is_product)
    sources = {"selector": replace(Offer(""), **chosen), **claims, "page": choice.seen}
    reading = _reading(layout, offer, declared, sources, fetched.url, options)
    context = price_context(fetched, page, choice.price.line if choice.price else None)
    return replace(
        reading,
        explanation=reading.explanation + choice.explanation,
        lines={} if "price" in chosen else choice.lines,
        context=context | currency_of(page, [offer.currency]),
    )


def _choose(layout: Layout, buttons: list[Line], shown: list[Shown], claims: dict[str, Offer], *, lone: bool) -> Choice:
    marked = filled(*claims.values())
    ranked = prices.candidates(layout, shown, list(claims.values()))
    best = next((each for each in ranked if each.score > 0), None)
    price = best.shown if best else None
    stocked = stock.choose(layout, buttons, shown, price, marked.availability, lone=lone)
    if best and best.source == "page text" and best.score < FIRM and stocked.state == "out_of_stock":
        best = price = None
    seen = replace(_seen(layout, buttons, price, marked), availability=stocked.said)
    offer = replace(_settle(marked, seen), availability=stocked.state, stock_doubt=stocked.doubt)
    explanation = (*prices.explained(ranked), *stocked.explanation)
    if best is None:
        return Choice(replace(offer, price=None, price_from=None), seen, None, {}, explanation)
    claim = claims.get(best.source)  # a declared price keeps its own list price
    offer = replace(
        offer,
        price=best.amount,
        currency=best.currency or (None if price else offer.currency),
        list_price=(claim and claim.list_price) or (prices.list_price(price, shown) if price else None),
        price_from=best.source,
        price_doubt=prices.doubt(best, ranked),
    )
    return Choice(offer, seen, price, prices.price_lines(best, ranked), explanation)


def _main_product(
    page: PageModel, title: str, address: str, currency: str | None, now: datetime | None
) -> tuple[Layout, list[Declared]]:
    """Return the page as seen from its product's title, and the markup that is about that product."""
    *declared, graph = _declarations(page, title, currency, now)
    layout = Layout(page, title, address, [each.product.title for each in (*declared, graph) if each.product.title])
    return layout, [*(each for each in declared if not screening.is_another(layout, each.product.title)), graph]


def _declared_currency(declared: list[Declared]) -> str | None:
    return next((offer.currency for each in declared for offer in each.offers if offer.currency), None)


def _declared_prices(declared: list[Declared]) -> set[Decimal]:
    return {offer.price for each in declared for offer in each.offers if offer.price}


def _is_lone(declared: list[Declared]) -> bool:
    return all(len(each.offers) == 1 for each in declared)


def _is_on_sale(marked: Offer, buttons: list[Line], shown: list[Shown]) -> bool:
    return bool(buttons) and any(each.amount == marked.price for each in shown)


def _refuse_unless_read(offer: Offer, page_title: str, options: Options, *, is_product: bool) -> None:
    """A `price` selector that finds a price vouches for the page."""
    selector = options.fields.get("price")
    if selector and offer.price is None and offer.availability != "out_of_stock":
        raise UnreadableError(f"no price matches fields.price: {selector}; update or remove the selector")
    says_anything = offer.title or page_title or offer.price or offer.availability
    if not says_anything or not (is_product or (selector and offer.price)):
        raise UnreadableError(NO_PRODUCT)


def _reading(
    layout: Layout, offer: Offer, declared: list[Declared], sources: dict[str, Offer], url: str, options: Options
) -> Reading:
    sku = offer.sku if offer.sku or "sku" in options.fields else codes.unshown_sku(layout)
    offer = _finish(replace(offer, title=offer.title or layout.page_title or "Product", sku=sku), url, options)
    variants = {} if "price" in options.fields else dict(_variants(declared[0], offer, url, options))
    return Reading(
        {MAIN_OFFER: offer, **variants},
        dated=any(each.dated for each in declared),
        notes=() if offer.price or offer.nominal else (NO_PRICE,),
        explanation=tuple(_explain(offer, sources)),
    )


def _address(root: HtmlElement) -> str:
    """Return where the page says that it stands. The URL is left out, so that a saved file reads the same."""
    links = (link.get("href") for link in root.iter("link") if link.get("rel") == "canonical")
    tags = (meta.get("content") for meta in root.iter("meta") if meta.get("property") == "og:url")
    # Many shops give their home page as every page's `og:url`.
    return next(filter(None, chain(links, (tag for tag in tags if not screening.HOME.fullmatch(tag or "")))), "")


def _place(url: str, canonical: str) -> str | None:
    """Return the parts of a page's two addresses that name its product, without host, session or campaign.

    The address of an archived capture ends with that of its page, and a file has none.
    """
    links = (re.split("(?=https?://)", link)[-1] for link in (url, canonical) if "://" in link)
    parts = (re.sub("^[^/]*//[^/?]*|#.*", "", link).partition("?") for link in links)
    named = (
        path.partition(";")[0].rstrip("/") + "".join(f"?{name}={code}" for name, code in PRODUCT_ID.findall(query))
        for path, _, query in parts
    )
    return " ".join(dict.fromkeys(named)) or None


def _declarations(page: PageModel, page_title: str, currency: str | None, now: datetime | None) -> list[Declared]:
    """Return what each syntax says of the main product, the most trusted first. Open Graph is always there."""
    root = page.root
    graph = from_open_graph(root, currency)
    titles = [graph.product.title, page_title, *map(page.text_of, root.findall(".//h1")[:3])]
    declared: list[Declared] = []
    for source, syntax in (("json-ld", json_ld), ("microdata", microdata)):
        found = from_schema(source, syntax(root), titles, currency, now)
        if found and declared and found.product.title and declared[0].product.title:
            found = found if likeness(found.product.title, declared[0].product.title) >= SAME_PRODUCT else None
        if found:
            declared.append(found)
            # Microdata is slow to read, and could add little to this.
            if any(offer.price and offer.currency and offer.availability for offer in found.offers):
                break
    return [*declared, graph]


def _claim(declared: Declared, shown: list[Shown]) -> Offer:
    """Return one offer for the product: the one whose price the page shows, else the cheapest."""
    offers, product = declared.offers, declared.product
    rank = {each.amount: index for index, each in reversed(list(enumerate(shown))) if each.payable}
    sellers = len({offer.seller for offer in offers} - {None}) > 1
    lead = min(
        offers,
        key=lambda offer: (
            offer.price is None,
            rank.get(offer.price or Decimal(0), len(shown)),
            offer.currency != offers[0].currency,
            sellers and offer.availability == "out_of_stock",
            offer.price,
            offer.seller or "",
            offer.sku or "",
        ),
    )
    lead = replace(lead, price_from=declared.source if lead.price else None)
    if len(offers) == 1:
        return filled(replace(product, variant=None), replace(lead, variant=None, url=None))
    # The codes of its variants are their own.
    lead = replace(
        lead,
        availability=_stock_of(offers),
        offer_count=lead.offer_count or (len(offers) if sellers else None),
    )
    return filled(replace(product, variant=None), replace(lead, sku=None, gtin=None, mpn=None, variant=None, url=None))


def _stock_of(offers: list[Offer]) -> Availability | None:
    """A product can be bought while any of its variants can."""
    states = {offer.availability for offer in offers}
    return next((state for state in ("in_stock", "preorder", "backorder", None) if state in states), "out_of_stock")


def _seen(layout: Layout, buttons: list[Line], price: Shown | None, marked: Offer) -> Offer:
    return Offer(
        title=layout.title,
        shipping=prices.shipping(layout, price) if price else None,
        seller=marked.seller or visible.seller(layout, [*buttons[:1], *([price.line] if price else [])]),
        brand=marked.brand or visible.brand(layout),
        sku=codes.shown_sku(layout, marked.sku),
        mpn=marked.mpn or codes.mpn(layout),
        gtin=marked.gtin or codes.gtin(layout),
    )


def _settle(marked: Offer, seen: Offer) -> Offer:
    offer = filled(marked, seen)
    # Open Graph's title usually carries the shop's name or a slogan.
    branded = marked.price_from == "open-graph" or (not marked.price_from and fold(seen.title) in fold(marked.title))
    return replace(offer, title=seen.title if branded and seen.title else offer.title, sku=seen.sku)


def _finish(offer: Offer, base: str, options: Options) -> Offer:
    return replace(
        offer,
        currency=(offer.currency or options.currency) if offer.price else None,
        list_price=offer.list_price if offer.price and (offer.list_price or 0) > offer.price else None,
        image=values.web_url(offer.image, base),
        url=values.web_url(offer.url, base),
        nominal=offer.availability == "out_of_stock",
    )


def _variants(declared: Declared, main: Offer, base: str, options: Options) -> Iterator[tuple[str, Offer]]:
    """Yield the offers that each have an identity of their own."""
    for identity in (_variant_id, lambda offer: offer.sku, lambda offer: offer.gtin, lambda offer: offer.variant):
        keys = [identity(offer) for offer in declared.offers]
        if len(set(keys) - {None}) == len(keys) > 1:
            break
    else:
        return
    for key, offer in sorted(zip(keys, declared.offers, strict=True), key=lambda pair: pair[0] or ""):
        name = offer.title.removeprefix(main.title).strip(" -–,/")
        stale = offer.price == main.list_price and main.price_from != declared.source
        offer = replace(
            offer,
            title=main.title,
            variant=offer.variant or name or key,
            price=None if stale else offer.price,  # the page has struck it through
            currency=main.currency if main.price and offer.currency == declared.offers[0].currency else offer.currency,
            price_from=declared.source,
        )
        shared = Offer("", currency=main.currency, brand=main.brand, category=main.category, image=main.image)
        yield f"{VARIANT}{key}", _finish(filled(offer, shared), base, options)


def _variant_id(offer: Offer) -> str | None:
    link = values.web_url(offer.url, "https://shop.invalid/") or ""
    return tidy(parse_qs(link.partition("?")[2]).get("variant", [""])[0]) or None


def _explain(offer: Offer, sources: dict[str, Offer]) -> Iterator[str]:
    for field, value in asdict(offer).items():
        if value is not None and field not in UNEXPLAINED:
            source = next((name for name, claim in sources.items() if getattr(claim, field) == value), "page")
            yield f"{field}: {value}, from {source}"
