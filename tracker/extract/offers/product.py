"""One product page. Markup speaks first, the visible page fills its gaps, and what a buyer sees wins a dispute."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from urllib.parse import parse_qs

from lxml.html import HtmlElement
from msgspec.structs import asdict, replace

from tracker.extract.offers import codes, prices, screening, values, visible
from tracker.extract.offers.layout import SAME_PRODUCT, Layout, likeness
from tracker.extract.offers.markup import Declared, filled, from_open_graph, from_schema
from tracker.extract.offers.prices import Shown
from tracker.extract.offers.selectors import selected
from tracker.extract.structured import json_ld, microdata
from tracker.extract.walls import SHELL, wall
from tracker.model.items import MAIN_OFFER, VARIANT, Availability, Offer
from tracker.model.reading import Options, Page, Reading, UnreadableError
from tracker.model.text import fold, tidy
from tracker.page import words
from tracker.page.context import currency_of, price_context
from tracker.page.language import custom
from tracker.page.lines import Line
from tracker.page.model import PageModel
from tracker.page.tree import parse

NO_PRODUCT = "no product with a price was found; check the URL, or set `fields` or `render: true` for this source"
NO_PRICE = "the page names the product but no price; if it shows one, set `fields` or `render: true` for this source"
MISPLACED_POINT = (100, Decimal("0.001"))  # markup in cents, or with a point between the thousands


def read_product(fetched: Page, options: Options) -> Reading:
    whole = parse(fetched)
    blocked = wall(whole)
    page_title = tidy(whole.findtext("head/title") or "")
    page = PageModel(whole, options)
    layout, declared = _main_product(page, page_title, _address(whole), options.currency)
    currency = _declared_currency(declared) or options.currency
    page.currency = currency or custom(words.DOLLAR, page.tag) or page.currency
    buttons = visible.buy_buttons(layout)
    shown = prices.amounts(layout, buttons, currency)

    claims = {each.source: _claim(each, shown) for each in declared}
    marked = _merged(list(claims.values()))
    has_markup = len(declared) > 1 or marked.price is not None
    # Markup needs no JavaScript. And "Sign in", on a page that declares and shows its product, is only a dialog.
    if blocked and not (has_markup if blocked == SHELL else _is_on_sale(marked, buttons, shown)):
        raise UnreadableError(blocked)

    price = _visible_price(marked, shown, {claim.price for claim in claims.values()})
    seen = _seen(layout, buttons, price, shown, marked)
    offer = replace(_settle(marked, seen), availability=_stock(layout, buttons, declared, marked, seen))
    chosen = selected(page, options, offer.currency or currency)
    offer = replace(offer, **chosen)
    if has_markup:
        is_product = not screening.belies_markup(layout, marked, buttons, price)
    else:
        is_product = screening.shows_product(layout, seen, buttons, price if offer.price else None, shown)
    _refuse_unless_read(offer, page_title, options, is_product=is_product)
    sources = {"selector": replace(Offer(""), **chosen), **claims, "page": seen}
    reading = _reading(layout, offer, declared[0], sources, fetched.url, options)
    context = price_context(fetched, page, price.line if price else None) | currency_of(page, [offer.currency])
    return replace(reading, context=context)


def _main_product(page: PageModel, title: str, address: str, currency: str | None) -> tuple[Layout, list[Declared]]:
    """Return the page as seen from its product's title, and the markup that is about that product."""
    *declared, graph = _declarations(page, title, currency)
    layout = Layout(page, title, address, [each.product.title for each in (*declared, graph) if each.product.title])
    return layout, [*(each for each in declared if not screening.is_another(layout, each.product.title)), graph]


def _declared_currency(declared: list[Declared]) -> str | None:
    return next((offer.currency for each in declared for offer in each.offers if offer.currency), None)


def _merged(claims: list[Offer]) -> Offer:
    """Fill each syntax's gaps from the next. A price keeps its own list price and currency."""
    marked = filled(*claims)
    if priced := next((claim for claim in claims if claim.price), None):
        return replace(marked, list_price=priced.list_price, currency=priced.currency or marked.currency)
    return marked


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
    layout: Layout, offer: Offer, declared: Declared, sources: dict[str, Offer], url: str, options: Options
) -> Reading:
    sku = offer.sku if offer.sku or "sku" in options.fields else codes.unshown_sku(layout)
    offer = _finish(replace(offer, title=offer.title or layout.page_title or "Product", sku=sku), url, options)
    variants = {} if "price" in options.fields else dict(_variants(declared, offer, url, options))
    return Reading(
        {MAIN_OFFER: offer, **variants},
        notes=() if offer.price or offer.nominal else (NO_PRICE,),
        explanation=tuple(_explain(offer, sources)),
    )


def _address(root: HtmlElement) -> str:
    """Return where the page says that it stands. The URL is left out, so that a saved file reads the same."""
    links = (link.get("href") for link in root.iter("link") if link.get("rel") == "canonical")
    tags = (meta.get("content") for meta in root.iter("meta") if meta.get("property") == "og:url")
    # Many shops give their home page as every page's `og:url`.
    return next(filter(None, chain(links, (tag for tag in tags if not screening.HOME.fullmatch(tag or "")))), "")


def _declarations(page: PageModel, page_title: str, currency: str | None) -> list[Declared]:
    """Return what each syntax says of the main product, the most trusted first. Open Graph is always there."""
    root = page.root
    graph = from_open_graph(root, currency)
    titles = [graph.product.title, page_title, *map(page.text_of, root.findall(".//h1")[:3])]
    declared: list[Declared] = []
    for source, syntax in (("json-ld", json_ld), ("microdata", microdata)):
        found = from_schema(source, syntax(root), titles, currency)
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
    rank = {each.amount: index for index, each in reversed(list(enumerate(shown))) if each.role == "price"}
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
    # A product can be bought while any of its variants can. Their codes are their own.
    states = {offer.availability for offer in offers}
    stock = next((state for state in ("in_stock", "preorder", "backorder") if state in states), None)
    lead = replace(
        lead,
        availability=stock or (None if None in states else "out_of_stock"),
        offer_count=lead.offer_count or (len(offers) if sellers else None),
    )
    return filled(replace(product, variant=None), replace(lead, sku=None, gtin=None, mpn=None, variant=None, url=None))


def _visible_price(marked: Offer, shown: list[Shown], claimed: set[Decimal | None]) -> Shown | None:
    """Return the amount on the page that is the price, if there is one to trust."""
    payable = [each for each in shown if each.role == "price" and each.score >= prices.PLAUSIBLE]
    if marked.price is None:
        return next(iter(payable), None)
    payable = [each for each in payable if marked.currency is None or each.currency in (None, marked.currency)]
    if payable and payable[0].amount in claimed:  # where the syntaxes disagree, the page decides
        return payable[0]
    same = [each for each in shown if each.amount == marked.price]
    for former in (each for each in same if each.role == "former"):
        beside = (each for each in payable if abs(each.line.index - former.line.index) <= prices.BESIDE)
        if (reduced := next(beside, None)) and reduced.amount < former.amount and reduced is payable[0]:
            return reduced
    if same:
        return next((each for each in same if each.role == "price"), same[0])
    best = next(iter(payable), None)
    if best and marked.price / best.amount in MISPLACED_POINT:
        return best
    return best if best and best.marked and best.score >= prices.CONVINCING else None


def _seen(layout: Layout, buttons: list[Line], price: Shown | None, shown: list[Shown], marked: Offer) -> Offer:
    offer = Offer(
        title=layout.title,
        availability=visible.stock(layout, buttons, price.line if price else None),
        seller=marked.seller or visible.seller(layout, [*buttons[:1], *([price.line] if price else [])]),
        brand=marked.brand or visible.brand(layout),
        sku=codes.shown_sku(layout, marked.sku),
        mpn=marked.mpn or codes.mpn(layout),
        gtin=marked.gtin or codes.gtin(layout),
    )
    loose = price and marked.price is None and not price.marked and price.score < prices.FIRM
    if price is None or (loose and offer.availability == "out_of_stock"):
        return offer
    return replace(
        offer,
        price=price.amount,
        currency=price.currency,
        list_price=prices.list_price(price, shown),
        shipping=prices.shipping(layout, price),
        price_from="page" if price.marked else "page text",
    )


def _settle(marked: Offer, seen: Offer) -> Offer:
    offer = filled(marked, seen)
    if seen.price and seen.price != marked.price:
        offer = replace(offer, price=seen.price, list_price=seen.list_price, price_from=seen.price_from)
    # Open Graph's title usually carries the shop's name or a slogan.
    branded = marked.price_from == "open-graph" or (not marked.price_from and fold(seen.title) in fold(marked.title))
    return replace(offer, title=seen.title if branded and seen.title else offer.title, sku=seen.sku)


def _stock(
    layout: Layout, buttons: list[Line], declared: list[Declared], marked: Offer, seen: Offer
) -> Availability | None:
    claimed, said, buyable = marked.availability, seen.availability, visible.can_buy(buttons)
    if claimed is None:
        return said or ("in_stock" if buyable else "out_of_stock" if visible.hints_sold_out(layout) else None)
    # The page overrules its markup only when its words and its button agree.
    if said and (said == "out_of_stock") != (claimed == "out_of_stock") and buyable == (said != "out_of_stock"):
        return said
    # A lone offer speaks for one variant. It proves nothing of a page that still sells a choice of them.
    lone = claimed == "out_of_stock" and not said and all(len(each.offers) == 1 for each in declared)
    return None if lone and buyable and visible.has_picker(layout, buttons[0]) else claimed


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
            price_from=declared.source,
        )
        shared = Offer("", currency=main.currency, brand=main.brand, category=main.category, image=main.image)
        yield f"{VARIANT}{key}", _finish(filled(offer, shared), base, options)


def _variant_id(offer: Offer) -> str | None:
    link = values.web_url(offer.url, "https://shop.invalid/") or ""
    return tidy(parse_qs(link.partition("?")[2]).get("variant", [""])[0]) or None


def _explain(offer: Offer, sources: dict[str, Offer]) -> Iterator[str]:
    for field, value in asdict(offer).items():
        if value is not None and field not in ("price_from", "nominal"):
            source = next((name for name, claim in sources.items() if getattr(claim, field) == value), "page")
            yield f"{field}: {value}, from {source}"
