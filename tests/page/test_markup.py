"""A page is left unread only where its reading would be the same."""

import json
import random
import re

import pytest
from msgspec.structs import replace

from tests.extract.plans.reading import card, row
from tracker import rules
from tracker.model.reading import Options, Page

URL = "https://acme.example/pricing"
OFFERS = [{"@type": "Offer", "name": name, "price": 7, "priceCurrency": "USD"} for name in ("Pro", "Team")]
CARDS = row(
    card("Free", "$0"),
    card("Pro", '<s>$15</s> <b data-monthly="12" data-annual="10">$12</b> per month'),
    card("Team", '<span class="sum">$30</span> per month <span hidden>$300 per year</span>'),
)
CLAUSES = "".join(f"<li><p>We keep your data for <b>{days}0 days</b> after you leave.</p></li>" for days in range(1, 7))
PAGE = f"""<!doctype html><html lang="en"><head><title>Pricing</title><meta name="csrf" content="a1">
<link rel="stylesheet" href="/app.a1.css"><style>.gone {{display: none}}</style><script nonce="a1">go("a1")</script>
<script type="application/ld+json">{json.dumps(OFFERS)}</script></head>
<body><!-- a1 --><nav><a href="/?visit=a1">Home</a></nav><h1>Pricing</h1>
<div><button aria-selected="true">Monthly</button><button aria-selected="false">Yearly</button></div>{CARDS}
<table><tr><th>Model</th><th>Price</th></tr><tr><td>Oak</td><td>$0.25 per hour</td></tr></table>
<p>Prices exclude VAT.</p><p>You agree to <a href="/terms?a1">our terms of service</a> by paying.</p>
<ol>{CLAUSES}</ol><iframe src="/chat?a1"></iframe>
<form action="/a1"><input type="hidden" value="a1"><input type="checkbox" id="on"></form>
<footer><img alt="Acme" srcset="/a1.png 2x"></footer><script src="/a1.js"></script></body></html>"""

ELEMENTS = [
    "<!-- $9 -->", "<script>$(9)</script>", '<link href="/9">', '<meta content="9">', "<s>", "</div>", "9", "$", " ",
    "\n", '<div class="banner">Hello</div>', '<div class="banner">$9</div>',
    '<meta itemprop="price" content="9">', "<style>.sum {text-decoration: line-through}</style>", '<a href="/9">',
]  # fmt: skip
ATTRIBUTES = [
    "hidden", "checked", 'class="gone"', 'style="display:none"', 'aria-selected="true"', 'data-annual="9"',
    "data-v-9f",
    'data-token="annual"', 'nonce="9"', 'href="/9"', 'href="#on"', 'value="9"', 'srcset="x.png"', 'lang="de-CH"',
]  # fmt: skip


def read(html, known="", url=URL, kind="plans", **options):
    return rules.read(kind, Page(html.encode(), url, known_markup=known), Options(**options))


def edited(html, rng):
    """Insert an element or an attribute, or alter a character, anywhere."""
    where, choices = rng.choice([("(?<=>)", ELEMENTS), ("(?<=[a-z])(?=>| [a-z]+=)", ATTRIBUTES), (r"\d", "0123456789")])
    place = rng.choice(list(re.finditer(where, html)))
    return html[: place.start()] + " " * (choices is ATTRIBUTES) + rng.choice(choices) + html[place.end() :]


@pytest.mark.parametrize("kind", ["plans", "terms"])
def test_equal_hashes_mean_equal_readings(kind):
    rng, same, altered = random.Random(1), 0, 0
    for _ in range(25):
        html = PAGE
        before = read(html, kind=kind)
        for _ in range(10):
            html = edited(html, rng)
            after = read(html, kind=kind)
            if after.markup and after.markup == before.markup:
                same += 1
                assert replace(after, explanation=()) == replace(before, explanation=()), html  # it cites line numbers
            altered += after.content != before.content
            before = after
    assert same > 25 and altered > 10


def test_a_deploy_is_not_read_and_paring_loses_nothing():
    first = read(PAGE)
    assert first.items and first.rates and first.lines
    assert first.content == read(PAGE, ignore=("aside",)).content  # a selector keeps the tree whole
    again = read(PAGE.replace("a1", "b2").replace("</body>", "<script>more()</script></body>"), first.markup)
    assert (again.markup, again.items) == (first.markup, {})


def with_banner(text, html=PAGE):
    return html.replace("<body>", f'<body><div class="promo-bar"><p>{text}</p><a href="/e">Join</a></div>')


def test_nor_is_a_page_with_a_new_banner_and_another_builds_marks():
    first = read(PAGE)
    rebuilt = with_banner("Our users saved $3M. Meet us in 9 days.").replace("<div", '\n<div data-v-1f2e3d=""')
    assert read(rebuilt, first.markup).markup == first.markup


def test_nor_is_one_that_is_indented_otherwise():
    indented = PAGE.replace("\n", " \r\n\n\t  ").replace("<li>", " <li>").replace("</li>", "</li>\t")
    assert not read(indented, read(PAGE).markup).items


@pytest.mark.parametrize(
    "text",
    [
        "Pro is now $9",
        "Take 20% off",
        "Prices rise on 1 July",
        "Black Friday is here",
        "VAT is now included",
        "Now billed annually",
        "Was <s>15</s>",
        "<select><option>CAD</option></select>",
    ],
)
def test_a_banner_that_bears_on_prices_is_read(text):
    assert read(with_banner(text), read(PAGE).markup).items


def test_so_is_a_box_of_that_name_below_the_heading():
    assert read(PAGE.replace("</h1>", '</h1><div class="promo">Free SSO</div>'), read(PAGE).markup).items


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("$12", "$13"),
        ("$0.25", "$0.35"),
        ("$12", "$1\n2"),
        ("<s>$15</s>", "<b>$15</b>"),
        ('data-annual="10"', 'data-annual="11"'),
        ("<span hidden>", "<span>"),
        ('aria-selected="true"', 'aria-selected="false"'),
        ('id="on"', 'id="on" checked'),
        (".gone", ".sum"),
        ('"price": 7', '"price": 8'),
        ("<title>", '<meta itemprop="price" content="9"><title>'),
        ("exclude", "include"),
        ('lang="en"', 'lang="en-AU"'),
        ("</body></html>", ""),
    ],
)
def test_whatever_may_bear_on_an_offer_is_read(old, new):
    known = read(PAGE).markup
    after = read(PAGE.replace(old, new), known)
    assert after.items and after.markup != known


def test_so_is_another_region_and_what_a_selector_may_name():
    assert read(PAGE, read(PAGE).markup, url="https://acme.example/de/pricing").items
    ignore = ('a[href$="b2"]',)
    assert read(PAGE.replace("a1", "b2"), read(PAGE, ignore=ignore).markup, ignore=ignore).items
