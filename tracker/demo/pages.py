"""An invented vendor's site, and its entry in vendors.yaml. All of its text is our own, so none is escaped."""

import json
import re
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from http import HTTPStatus

from msgspec.structs import replace

from tracker.demo.market import Card, Layout, Text, Vendor, Ware
from tracker.demo.web import Resource
from tracker.model.bot import PRODUCT_TOKEN
from tracker.model.text import slug

QUANTITY = re.compile(r"(Unlimited|[\d,]+(?: [GT]B)?) (.+)")
QUOTES = ("We were set up in an afternoon.", "It paid for itself in 3 weeks.", "Support answers in minutes.")


def entry(vendor: Vendor) -> dict[str, object]:
    """Return what an operator would write: URLs, and no selectors."""
    feed = vendor.layout == "merchant"
    written = {
        "name": vendor.name,
        "category": vendor.category,
        "mine": vendor.mine,
        "rates": bool(vendor.meters),
        "pricing": (vendor.cards or vendor.meters) and vendor.url("pricing"),
        "terms": [{"name": text.name, "url": address(vendor, text)} for text in vendor.texts],
        "offers": vendor.url("merchant.xml") if feed else [address(vendor, ware) for ware in vendor.wares],
    }
    return {key: value for key, value in written.items() if value}


def address(vendor: Vendor, thing: Text | Ware) -> str:
    return vendor.url(("legal/" if isinstance(thing, Text) else "products/") + slug(thing.name.replace("'", "")))


def site(vendor: Vendor, released: date) -> dict[str, Resource]:
    """Return the pages by URL. Each release alters their bytes, though not their meaning."""
    mains = {address(vendor, text): [document(text, released)] for text in vendor.texts}
    if vendor.cards:
        trial = replace(vendor, things=tuple(replace(card, price=card.trial or card.price) for card in vendor.cards))
        arms = (vendor, trial) if trial.cards != vendor.cards else (vendor,)
        mains[vendor.url("pricing")] = [pricing(arm, released) for arm in arms]
    if vendor.meters:
        mains[vendor.url("pricing")] = [pricing(vendor, released)]
    if vendor.layout == "pages":
        mains |= {address(vendor, ware): [product(vendor, ware)] for ware in vendor.wares}
    pages = {url: Resource(tuple(frame(vendor, main, released) for main in arms)) for url, arms in mains.items()}
    if vendor.layout == "merchant":
        pages[vendor.url("merchant.xml")] = Resource((merchant_feed(vendor),), "application/xml")
    if vendor.down:
        pages = dict.fromkeys(pages, Resource(status=HTTPStatus.SERVICE_UNAVAILABLE))
    robots = f"User-agent: {PRODUCT_TOKEN}\nDisallow: /\n" if vendor.opted_out else "User-agent: *\nDisallow: /app/\n"
    return pages | {vendor.url("robots.txt"): Resource((robots,), "text/plain")}


def frame(vendor: Vendor, main: str, released: date) -> str:
    return f"""<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>{vendor.name}</title><link rel="stylesheet" href="/site.css?{released}"></head>
<body>
<header><nav><a href="/">{vendor.name}</a> <a href="/help">Help</a> <a href="/app/">Log in</a></nav></header>
<main>
{main}
</main>
<footer><p>© {released.year} {vendor.name}, a vendor invented for a demo.</p></footer>
</body>
</html>
"""


def tags(name: str, contents: Iterable[str]) -> str:
    return "".join(f"<{name}>{content}</{name}>" for content in contents)


def json_ld(data: dict[str, object]) -> str:
    return f'<script type="application/ld+json">{json.dumps({"@context": "https://schema.org"} | data)}</script>'


def money(vendor: Vendor, amount: int | Decimal) -> str:
    return f"{amount:.2f}&nbsp;€".replace(".", ",") if vendor.currency == "EUR" else f"${amount}"


def pricing(vendor: Vendor, released: date) -> str:
    quote = QUOTES[released.toordinal() % len(QUOTES)]
    notice = f"<p>{vendor.notice}</p>\n" if vendor.notice else ""
    return f"<h1>Plans and pricing</h1>\n{notice}{LAYOUTS[vendor.layout](vendor)}\n<blockquote>“{quote}”</blockquote>"


def cost(vendor: Vendor, card: Card) -> str:
    if card.price is None:
        return '<p class="price">Contact us</p>'
    term = "per user / month" if card.seats else "/ month"
    amount = f"<b>{money(vendor, card.promotion or card.price)}</b> {term}"
    if card.annual:
        annual = f"<b>{money(vendor, card.annual)}</b> {term}, billed annually"
        return f'<p class="price monthly">{amount}, billed monthly</p><p class="price annual" hidden>{annual}</p>'
    struck = f"<s>{money(vendor, card.price)}</s> " if card.promotion else ""
    least = f"<p>Minimum {card.seats} users</p>" if card.seats > 1 else ""
    tiers = tags("p", (f"{band} users: {money(vendor, price)} {term}" for band, price in card.tiers))
    return f'<p class="price">{struck}{amount}</p>{least}{tiers}'


def cards(vendor: Vendor) -> str:
    boxes = "".join(
        f'<div class="plan"><h2>{card.name}</h2>{cost(vendor, card)}<ul>{tags("li", card.lines)}</ul>'
        f'<a href="/app/join">{"Talk to sales" if card.price is None else "Get started"}</a></div>\n'
        for card in vendor.cards
    )
    return f"<section>\n{boxes}</section>"


def toggle(vendor: Vendor) -> str:
    buttons = '<button aria-pressed="true">Monthly</button><button aria-pressed="false">Annual</button>'
    return f'<div role="group" aria-label="Billing period">{buttons}</div>\n{cards(vendor)}'


def structured(vendor: Vendor) -> str:
    monthly = {"@type": "UnitPriceSpecification", "priceCurrency": vendor.currency, "unitCode": "MON"}
    offers = [
        {"@type": "Offer", "name": card.name, "priceSpecification": monthly | {"price": str(card.price)}}
        for card in vendor.cards
        if card.price is not None
    ]
    return f"{json_ld({'@type': 'SoftwareApplication', 'name': vendor.name, 'offers': offers})}\n{cards(vendor)}"


def table(vendor: Vendor) -> str:
    columns = [dict(map(cell, card.lines)) for card in vendor.cards]
    rows = {"Price": [cost(vendor, card) for card in vendor.cards]}
    rows |= {label: [column.get(label, "—") for column in columns] for own in columns for label in own}
    head = tags("th", ["", *(card.name for card in vendor.cards)])
    body = "".join(f"<tr><th>{label}</th>{tags('td', cells)}</tr>\n" for label, cells in rows.items())
    return f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>"


def rates(vendor: Vendor) -> str:
    body = "".join(f"<tr><th>{one.name}</th><td>${one.price} per {one.unit}</td></tr>\n" for one in vendor.meters)
    return f"<table>\n<thead><tr>{tags('th', ('Service', 'Price'))}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>"


def cell(line: str) -> tuple[str, str]:
    """Return a line of a card as a table has it: the row's label, and the plan's entry."""
    quantity = QUANTITY.fullmatch(line)
    return (quantity[2].capitalize(), quantity[1]) if quantity else (line, "✓")


LAYOUTS: dict[Layout, Callable[[Vendor], str]] = {
    "cards": cards,
    "toggle": toggle,
    "structured": structured,
    "table": table,
    "rates": rates,
}


def document(text: Text, released: date) -> str:
    clauses = (line.split(": ", 1) for line in text.lines)
    body = "".join(
        f"<h2>{number}. {heading}</h2>\n<p>{words}</p>\n" for number, (heading, words) in enumerate(clauses, 1)
    )
    return f"<h1>{text.name}</h1>\n<p>Last updated: {released}</p>\n{body}"


def product(vendor: Vendor, ware: Ware) -> str:
    offer: dict[str, object] = {
        "@type": "Offer",
        "price": str(ware.paid),
        "priceCurrency": vendor.currency,
        "availability": f"https://schema.org/{'InStock' if ware.in_stock else 'OutOfStock'}",
    }
    if ware.shipping is not None:
        offer["shippingDetails"] = {"shippingRate": {"value": str(ware.shipping), "currency": vendor.currency}}
    data = {"name": ware.name, "brand": ware.brand, "gtin13": ware.gtin, "category": ware.category, "offers": offer}
    buy = "<p>In stock</p><button>Add to cart</button>" if ware.in_stock else "<p>Sold out</p>"
    price = f'<p class="price">{money(vendor, ware.paid)}</p>'
    return f"{json_ld({'@type': 'Product', **data})}\n<h1>{ware.name}</h1>\n{price}{buy}"


def merchant_feed(vendor: Vendor) -> str:
    items = "".join(f"<item>{merchant_item(vendor, ware)}</item>\n" for ware in vendor.wares)
    channel = f"<channel><title>{vendor.name}, a shop invented for a demo</title>\n{items}</channel>"
    return f'<?xml version="1.0"?>\n<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0">{channel}</rss>\n'


def merchant_item(vendor: Vendor, ware: Ware) -> str:
    fields = {
        "id": ware.gtin[-6:],
        "title": ware.name,
        "link": address(vendor, ware),
        "brand": ware.brand,
        "gtin": ware.gtin,
        "product_type": ware.category,
        "availability": "in_stock" if ware.in_stock else "out_of_stock",
        "price": f"{ware.price} {vendor.currency}",
        "sale_price": ware.discount and f"{ware.paid} {vendor.currency}",
        "shipping": ware.shipping is not None and f"<g:price>{ware.shipping} {vendor.currency}</g:price>",
    }
    return "".join(f"<g:{name}>{value}</g:{name}>" for name, value in fields.items() if value)
