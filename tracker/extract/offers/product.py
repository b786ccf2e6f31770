"""One product page. Markup speaks first, the visible page fills its gaps, and what a buyer sees wins a dispute."""

from collections.abc import Iterator
from decimal import Decimal
from urllib.parse import parse_qs

from lxml.html import HtmlElement
from msgspec.structs import asdict, replace

from tracker.extract.offers import prices, values, visible
from tracker.extract.offers.layout import Layout, Line, likeness, text_of
from tracker.extract.offers.markup import SAME_PRODUCT, Declared, filled, from_open_graph, from_schema
from tracker.extract.offers.prices import Shown
from tracker.extract.offers.selectors import selected
from tracker.extract.page import narrow, parse
from tracker.extract.structured import json_ld, microdata
from tracker.extract.walls import SHELL, wall
from tracker.model.items import MAIN_OFFER, VARIANT, Availability, Offer
from tracker.model.reading import Options, Page, Reading, UnreadableError
from tracker.model.text import fold, tidy

NO_PRODUCT = "no product with a price was found; check the URL, or set `fields` or `render: true` for this source"
NO_PRICE = "the page names the product but no price; if it shows one, set `fields` or `render: true` for this source"
PRICE_FIELDS = ("price", "currency", "list_price", "price_from")


def read_product(page: Page, options: Options) -> Reading:
    whole = parse(page)
    blocked = wall(whole)
    page_title = tidy(whole.findtext("head/title") or "")
    root = narrow(whole, options)
    declared = _declarations(root, page_title, options.currency)
    names = [each.product.title for each in declared if each.product.title]
    layout = Layout(root, [*names, page_title])
    buttons = visible.buy_buttons(layout)
    currency = next((offer.currency for each in declared for offer in each.offers if offer.currency), options.currency)
    shown = prices.amounts(layout, buttons, currency)

    claims = {each.source: _claim(each, shown) for each in declared}
    marked = filled(*claims.values())
    if priced := next((claim for claim in claims.values() if claim.price), None):
        marked = replace(marked, list_price=priced.list_price, currency=priced.currency or marked.currency)
    has_markup = len(declared) > 1 or marked.price is not None
    # Markup needs no JavaScript. And "Sign in", on a page that declares and shows its product, is only a dialog.
    readable = has_markup if blocked == SHELL else buttons and any(each.amount == marked.price for each in shown)
    if blocked and not readable:
        raise UnreadableError(blocked)

    price = _visible_price(marked, shown, {claim.price for claim in claims.values()})
    seen = _seen(layout, buttons, price, shown, marked)
    offer = _settle(marked, seen, buttons)
    chosen = selected(root, options, offer.currency or currency)
    offer = replace(offer, **chosen)
    if offer.price is None and offer.availability != "out_of_stock" and "price" in chosen:
        raise UnreadableError(
            f"no price matches fields.price: {options.fields['price']}; update or remove the selector"
        )
    if not (has_markup or chosen.get("price") or _is_product(offer, layout, buttons, price, shown)):
        raise UnreadableError(NO_PRODUCT)

    offer = _finish(replace(offer, title=offer.title or page_title or "Product"), page.url, options)
    variants = {} if "price" in chosen else dict(_variants(declared[0], offer, page.url, options))
    return Reading(
        {MAIN_OFFER: offer, **variants},
        notes=() if offer.price or offer.nominal else (NO_PRICE,),
        explanation=tuple(_explain(offer, {"selector": replace(Offer(""), **chosen), **claims, "page": seen})),
    )


def _declarations(root: HtmlElement, page_title: str, currency: str | None) -> list[Declared]:
    """Return what each syntax says of the main product, the most trusted first. Open Graph is always there."""
    graph = from_open_graph(root, currency)
    titles = [graph.product.title, page_title, *map(text_of, root.findall(".//h1")[:3])]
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
        beside = (each for each in payable if abs(each.line.number - former.line.number) <= prices.BESIDE)
        if (reduced := next(beside, None)) and reduced.amount < former.amount and reduced is payable[0]:
            return reduced
    if same:
        return next((each for each in same if each.role == "price"), same[0])
    return payable[0] if payable and payable[0].marked and payable[0].score >= prices.CONVINCING else None


def _seen(layout: Layout, buttons: list[Line], price: Shown | None, shown: list[Shown], marked: Offer) -> Offer:
    offer = Offer(
        title="" if layout.heading is None else text_of(layout.heading),
        availability=visible.stock(layout, buttons, price.line if price else None),
        seller=marked.seller or visible.seller(layout, [*buttons[:1], *([price.line] if price else [])]),
        brand=marked.brand or visible.brand(layout),
        sku=visible.sku(layout, marked.sku),
        mpn=marked.mpn or visible.mpn(layout),
        gtin=marked.gtin or visible.gtin(layout),
    )
    if price is None:
        return offer
    return replace(
        offer,
        price=price.amount,
        currency=price.currency,
        list_price=prices.list_price(price, shown),
        shipping=prices.shipping(layout, price),
        price_from="page" if price.marked else "page text",
    )


def _settle(marked: Offer, seen: Offer, buttons: list[Line]) -> Offer:
    if seen.availability == "out_of_stock" and marked.price is None and seen.price_from == "page text":
        seen = replace(seen, **dict.fromkeys(PRICE_FIELDS))  # a sold-out page's loose amounts are of other things
    offer = filled(marked, seen)
    if seen.price and seen.price != marked.price:
        offer = replace(offer, price=seen.price, list_price=seen.list_price, price_from=seen.price_from)
    # Open Graph's title usually carries the shop's name or a slogan.
    title = (
        seen.title if seen.title and fold(seen.title) in fold(marked.title) and not marked.price_from else offer.title
    )
    title = seen.title or title if marked.price_from == "open-graph" else title
    stock = _stock(marked.availability, seen.availability, visible.can_buy(buttons))
    return replace(offer, title=title, sku=seen.sku, availability=stock)


def _stock(marked: Availability | None, said: Availability | None, buyable: bool) -> Availability | None:
    if marked is None:
        return said or ("in_stock" if buyable else None)
    # The page overrules its markup only when its words and its button agree.
    disputed = said and (said == "out_of_stock") != (marked == "out_of_stock")
    return said if disputed and buyable == (said != "out_of_stock") else marked


def _is_product(offer: Offer, layout: Layout, buttons: list[Line], price: Shown | None, shown: list[Shown]) -> bool:
    """Without markup, a title and an amount are not enough: a banner on an error page has both."""
    if layout.heading is None and layout.root.tag == "html":
        return False
    if price is None or offer.price is None:
        named = layout.likeness >= SAME_PRODUCT
        return bool(offer.sku and (offer.availability or named)) or (named and offer.availability == "out_of_stock")
    return bool(buttons or offer.availability or offer.sku or prices.is_sole(layout, price, shown))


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
