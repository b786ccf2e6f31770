"""Small product pages and catalogues for the tests of offers."""

import json

from tracker import rules
from tracker.detect.compare import compare
from tracker.model.findings import Sides, Version
from tracker.model.kinds import KINDS
from tracker.model.reading import Options, Page

BUY = "<button>Add to cart</button>"


def html(body="", head="", title="Copper Kettle"):
    return (
        f"<html><head><title>{title} | Shop</title>{head}</head><body><main><h1>{title}</h1>{body}</main></body></html>"
    )


def script(data):
    return f'<script type="application/ld+json">{data if isinstance(data, str) else json.dumps(data)}</script>'


def offer(price="64.50", stock="InStock", **more):
    return {"@type": "Offer", "price": price, "priceCurrency": "USD", "availability": stock} | more


def product(offers=None, **more):
    return script({"@type": "Product", "name": "Copper Kettle", "offers": offers or offer()} | more)


def item(id, price="10.00 USD", more=""):
    return f"<item><g:id>{id}</g:id><title>Mug {id}</title><g:price>{price}</g:price>{more}</item>\n"


def feed(*items):
    return (
        f'<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>\n{"".join(items)}</channel></rss>'
    )


def listing(*ids, price="10.00", indent=None):
    variants = ({"id": id, "title": "Default Title", "price": price, "available": True} for id in ids)
    products = [{"title": f"Mug {each['id']}", "handle": "mug", "variants": [each]} for each in variants]
    return json.dumps({"products": products}, indent=indent)


def read(body, time=None, **options):
    page = Page(body.encode() if isinstance(body, str) else body, "https://shop.example/p/kettle", time=time)
    return rules.read("offers", page, Options(**options))


def offers(body, **options):
    reading = read(body, **options)
    assert not reading.refusal, reading
    return reading.items


def changes(old, new):
    """Return the types of the checked findings between two pages. One that is held for review ends with "?"."""
    versions = (Version(read(page).content, lambda page=page: Page(page.encode())) for page in (old, new))
    found = compare("offers", Sides.between(*versions, KINDS["offers"].policy)).findings
    return [finding.type + "?" * bool(finding.review) for finding in found]


def fields(offer, names):
    """Return some fields as text, to compare with a table's row."""
    return {name: None if (value := getattr(offer, name)) is None else str(value) for name in names}
