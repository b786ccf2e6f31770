import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.extract.plans.reading import LIST, card, expect, plans, read, row, summary
from tracker.extract import plans as reader
from tracker.model.kinds import Policy
from tracker.model.reading import Options, Page

CARDS = [card("Free", "$0"), card("Starter", "$9/mo"), card("Pro", "$19/mo"), card("Enterprise", "Custom")]


def offers(*entries):
    listed = [
        {
            "@type": "Offer",
            "name": name,
            "priceSpecification": {"price": price, "priceCurrency": "USD", "unitCode": "MON"},
        }
        for name, price in entries
    ]
    product = {"@type": "Product", "name": "Acme", "offers": listed}
    return f"<script type=application/ld+json>{json.dumps(product)}</script>"


def test_json_ld_is_read_where_nothing_is_shown():
    page = offers(("Free", 0), ("Pro", "19.00"), ("Enterprise", 0))
    expect(page, "Free: free; Pro: 19 USD month")
    assert read(page).explanation[0] == "strategy: JSON-LD"


def test_microdata_is_read_where_nothing_is_shown():
    offer = (
        "<div itemscope itemtype=https://schema.org/Offer><meta itemprop=name content={}>"
        "<meta itemprop=price content={}><meta itemprop=priceCurrency content=EUR></div>"
    )
    expect(offer.format("Basic", "5") + offer.format("Pro", "9.50"), "Basic: 5 EUR; Pro: 9.50 EUR")


def test_a_shown_price_beats_a_declared_one():
    assert plans(offers(("Starter", 9), ("Pro", 15)) + row(*CARDS)) == plans(row(*CARDS))


def test_declared_prices_fill_cards_that_wait_for_a_script():
    page = offers(("Starter", 9), ("Pro", 19)) + row(card("Starter", "$<b></b>/mo"), card("Pro", "$<b></b>/mo"))
    assert plans(page) == plans(row(*CARDS[1:3]))


def test_declared_prices_add_the_other_side_of_a_toggle():
    declared = offers(("Pro - billed annually", 8), ("Pro - billed monthly", 10), ("Free", 0))
    page = declared + row(CARDS[0], card("Pro", "$8/mo billed annually"))
    expect(page, "Free: free; Pro: 8 USD month annually, 10 USD month monthly")


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("<p>We make kettles.</p>", "no plans were found"),
        ("<p>Please verify you are a human.</p>", "challenge"),
        ("<div id=app></div><script src=a.js></script>", "render: true"),
        (row(CARDS[2]), "only one plan"),
        (row(CARDS[0], card("Pro", "$<span></span>/mo")), "render: true"),
        (row(CARDS[0], card("Pro", "{{ price }}")), "render: true"),
        (row(CARDS[0], card("Pro", "$0.00/mo"), card("Team", "$0.00/mo")), "render: true"),
        (row(card("Monthly", "0,00 €"), card("Yearly", "0,00 €")), "render: true"),
        (row(card("Standard", "$0.10 per GB"), CARDS[3]), "no price to watch"),
        (
            "<table><tr><th>Model<th>Input<th>Output<tr><td>Small<td>$0.15 / 1M<td>$0.60 / 1M<tr>"
            "<td>Large<td>$2 / 1M<td>$8 / 1M</table>",
            "",
        ),
        (
            row(card("Blue mug", "$12", "", "Add to cart"), card("Red mug", "$14", "", "Add to cart")),
            "no plans were found",
        ),
        ("<div>" * 100_000, "nested"),
        ("<div>" * 1_000 + "a", "nested"),
        ("<p>$1</p>" * 100_000, "more than"),
        (row(*(card(f"Pro {n}", "$9/mo") for n in range(300))), "more than"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_say_what_to_do(page, words):
    result = read(page)
    assert result.refusal
    assert words in result.refusal and "reader failed" not in result.refusal


def test_a_page_that_withdrew_its_prices_still_names_its_plans():
    known = plans(row(*CARDS[1:3]))
    assert read(row(card("Starter", "Contact us"), card("Pro", "Contact us"))).counts(known, Policy())
    assert read(row(*(f"<div><h3>{name}</h3><p>Contact us</p>{LIST}</div>" for name in known))).counts(known, Policy())


def test_cards_with_no_amount_are_plans_too():
    tops = (("Community", "Free"), ("Starter", "Contact us"), ("Pro", "Contact us"))
    page = row(*(f"<div><h3>{name}</h3><p>{price}</p>{LIST}</div>" for name, price in tops))
    expect(page, "Community: free; Starter: contact; Pro: contact")


def test_select_and_ignore():
    page = f"<div id=old>{row(card('Lite', '$1/mo'), card('Max', '$2/mo'))}</div><div id=new>{row(*CARDS)}</div>"
    assert plans(page, select="#new") == plans(page, ignore=("//*[@id='old']",)) == plans(row(*CARDS))


ODD = "".join(
    f"<div class=p><i>{worth}</i><p class=n>{name}</p><p class=c>{price}</p><p class=f>{feature}</p></div>"
    for name, worth, price, feature in [
        ("What you need.", "$90/mo", "$5/mo", "3 users"),
        ("All of it!", "$99/mo", "$8/mo", "9 users"),
    ]
)


@pytest.mark.parametrize(
    "fields",
    [
        {"plan": ".p", "name": ".n", "price": ".c", "features": ".f"},
        {"plan": "//div[@class='p']", "name": "./p[1]", "price": "//p[@class='c']", "features": "./p[3]"},
        {"name": ".n", "price": "body .c", "features": ".f"},
    ],
)
def test_fields_point_at_what_the_reader_cannot_find(fields):
    assert summary(ODD, fields=fields) == "What you need.: 5 USD month; All of it!: 8 USD month"
    assert plans(ODD, fields=fields)["all of it!"].limits[0].value == "9"


@pytest.mark.parametrize(
    ("fields", "words"), [({"plan": ".p", "price": ".gone"}, "price selector .gone"), ({"cost": "p"}, "no field cost")]
)
def test_a_field_that_finds_nothing_fails_the_reading(fields, words):
    assert words in read(ODD, fields=fields).refusal


def test_the_explanation_names_the_strategy_and_each_source():
    strategy, *sources = read(row(*CARDS)).explanation
    assert strategy == "strategy: cards"
    assert "Pro: 19 USD a month from <div> on line 1: “$19/mo”" in sources


@given(
    st.permutations(CARDS),
    st.sampled_from(["{}", "<div class=col>\n{}\n</div>", "<section><div>{}</div></section>"]),
    st.booleans(),
)
def test_order_and_markup_do_not_reach_the_snapshot(cards, wrapper, restyled):
    page = row(*map(wrapper.format, cards))
    if restyled:
        page = page.replace("h3>", "h2>").replace("$19", "<b>$</b><b>19.00</b>").replace("<li>", "<li><svg></svg> ")
    assert plans(page) == plans(row(*CARDS))


PIECES = [
    *[
        "<div>",
        "</div>",
        "<h3>",
        "</h3>",
        "<li>",
        "<table>",
        "<tr>",
        "<td>",
        "<s>",
        "</s>",
        "<sup>",
        "<br>",
        "<a>",
        "<span>",
        "</span>",
        "Pro",
        "Free",
        "Team",
        "Monthly",
    ],
    *["$", "$0", "$9", "/mo", "99", ",", ".", "€", "Custom", "✓", "\u200b", "*", "(", "-", "月"],
    *("<p hidden>", "<td colspan=2>", "<b data-monthly=0 data-annual=5>", " billed annually ", LIST, *CARDS),
]


@given(st.lists(st.sampled_from(PIECES), min_size=10, max_size=60))
def test_any_markup_is_read_or_refused(pieces):
    result = reader.read(Page(f"<body>{''.join(pieces)}".encode()), Options())
    if not result.refusal:
        assert len(result.items) >= 2
        for plan in result.items.values():
            assert len({price.key for price in plan.prices}) == len(plan.prices)
            assert bool(plan.prices) == (plan.pricing == "fixed")
