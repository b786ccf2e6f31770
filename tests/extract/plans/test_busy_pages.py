"""Cards as large vendors write them, with more on them than a name, a price and a list."""

import re

import pytest

from tests.extract.plans.reading import (
    LIST,
    REFUSED,
    TOGGLE,
    card,
    expect,
    expect_pro,
    plans,
    read,
    row,
)

CARDS = row(card("Starter", "$9/mo"), card("Pro", "$19/mo"))
TWO = "Starter: 9 USD month; Pro: 19 USD month"


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("<p>Everything you need to scale your app, <b>from $20/mo</b> + additional usage.</p>", "20 USD month"),
        ("<p>$20/mo + additional usage</p>", "20 USD month"),
        ("<p>$20</p><p>per user/month plus compute costs*</p>", "20 USD month"),
        ("<p>$20 USD</p><p>per user/month for the first 12 months*</p>", "20 USD month"),
        ("<p>$20</p><p>/month</p><p>includes $20 of usage credit</p>", "20 USD month"),
        ("<p>$20 / month for 10,000 credits</p>", "20 USD month"),
        ("<p>$20/mo for up to 5 users, $4 per extra user</p>", "20 USD month"),
        ("<p>Up to 5 users: $20/mo</p>", "20 USD month"),
        ("<p>Minimum $20/month</p>", "20 USD month"),
        ("<p>$20 minimum monthly spend</p>", "20 USD month"),
        (
            "<p>Starting at</p><p>$20</p>"
            "<p>Per seat, per month, billed monthly. Prices exclude local taxes, where they apply.</p>",
            "20 USD month monthly",
        ),
        ("<p>$20</p><p>Save 20%</p><p>per month</p>", "20 USD month"),
        ("<p>$20</p><p>*</p><p>/</p><p>mo</p>", "20 USD month"),
        ("<p>$20</p><p>Editor</p><p>/month</p>", "20 USD month"),
        ("<p>$20</p><p>Workspace/month</p>", "20 USD month"),
        ("<p>Per user/month</p><p>$20</p>", "20 USD month"),
        ("<p>Monthly price</p><p>$20</p>", "20 USD month"),
        ("<p>$20 monthly platform fee</p>", "20 USD month"),
        ("<p>$20/Month/User</p>", "20 USD month"),
        ("<p>$20 /m</p>", "20 USD month"),
        ("<p>$20 per user p/month</p>", "20 USD month"),
        ("<p>$20permonth</p>", "20 USD month"),
        ("<p>$20</p><p>per 1,000 contacts / month</p>", "20 USD month"),
        ("<p class=regular-price>$20/mo</p>", "20 USD month"),
        ("<p>Free for 14 days</p><p>then $20/mo</p>", "20 USD month"),
        ("<p>Free trial</p><p>$20/mo</p>", "20 USD month"),
        ("<p>Free</p><p>for 30 days, then</p><p>$20/mo</p>", "20 USD month"),
        ("<p>$20/mo</p><p>Full seat</p><p>$12/mo</p><p>Viewer seat</p>", "20 USD month"),
        ("<p>$20/user/mo</p><p>$100/mo for 5 users</p>", "20 USD month"),
        ("<p>$20/mo</p><p>($0.66/day)</p>", "20 USD month"),
        ("<p>$20/mo</p><p>You save</p><p>$200/year</p>", "20 USD month"),
        ("<p>$20 - $200 / month</p>", "20 USD month"),
        ("<p>$20+/mo</p>", "20 USD month"),
        ("<p>~$20/mo</p>", "20 USD month"),
        ("<p>$20/mo</p><p>$20/mo</p>", "20 USD month"),
        ("<p>$200 /yr</p><p>Just $16.67 a month</p>", "16.67 USD month annually, 200 USD year annually"),
        ("<p>$200</p><p>Billed annually</p>", "200 USD year annually"),
        ("<p>$20</p><p>per user, billed annually</p>", "20 USD annually"),
        ("<p>$200</p><p>1 year of updates</p>", "200 USD"),
        ("<p>$200</p><p>per developer</p><p>per year</p>", "200 USD year annually"),
        ("<p>$200</p><p>Lifetime access</p>", "200 USD once"),
        ("<p>$200</p><p>Paid once, yours forever</p>", "200 USD once"),
        ("<p>$20</p><p>/month (Annually)</p>", "20 USD month annually"),
        ("<p>$20</p><p>$240 billed annually</p>", "20 USD month annually, 240 USD year annually"),
        (
            "<p>If billed monthly:</p><p>$25/mo</p><p>If billed annually:</p><p>$20/mo</p>",
            "20 USD month annually, 25 USD month monthly",
        ),
        ("<p>$20k/yr</p>", "20000 USD year annually"),
        ("<p>20$/mo</p>", "20 USD month"),
        ("<p>USD$20/mo</p>", "20 USD month"),
        ("<p>$USD 20/mo</p>", "20 USD month"),
        ("<p>US $20 / mo</p>", "20 USD month"),
        ("<p>20 usd/mo</p>", "20 USD month"),
        ("<p>€ 20,- p.m.</p>", "20 EUR month"),
        ("<p>２０００円／月</p>", "2000 JPY month"),
        ("<p>20 €</p><p>zzgl. MwSt.</p><p>pro Monat</p>", "20 EUR month"),
    ],
)
def test_wordy_prices(price, expected):
    expect_pro(price, expected, above=TOGGLE)


@pytest.mark.parametrize(
    ("name", "price", "button", "expected"),
    [
        ("Hobby", "The perfect start for a personal project. <b>Free forever.</b>", "Deploy", "free"),
        ("Hobby", "Free for up to 5 users", "Sign up", "free"),
        ("Hobby", "For trying things out", "Start for free", "free"),
        ("Hobby", "<s>$5</s> Free", "Sign up", "free"),
        ("Hobby", "<p>$0</p><p>then $0.10 per GB</p>", "Sign up", "free"),
        ("Hobby", "<p>0</p><p>/month</p>", "Sign up", "free"),
        ("Self-hosted", "Open source, on your servers", "Download", "free"),
        ("Starter", "<p>$0/mo</p><p>$30 monthly minimum spend</p>", "Go", "usage"),
        ("Growth", "Starts at $0", "Go", "usage"),
        ("Scale", "Annual contracts only", "Request access", "contact"),
        ("Scale", "Built around your needs", "Learn more", "contact"),
        ("Scale", "<p>Custom</p><p>/month</p>", "Go", "contact"),
        ("Scale", "<p>$ Custom</p>", "Go", "contact"),
        ("Scale", "<p class=hidden>$0</p><p>Talk to us</p>", "Go", "contact"),
        ("Scale", "<p>Custom pricing</p><p>$0.01 per message</p>", "Go", "contact"),
        ("Scale", "<p>For teams spending $10k a month or more</p>", "Contact sales", "contact"),
        ("Scale", "<p>Free trial</p>", "Contact sales", "contact"),
    ],
)
def test_cards_without_an_amount(name, price, button, expected):
    page = row(card(name, price, button=button), card("Pro", "$20/mo"), card("Team", "$50/mo"))
    expect(page, f"{name}: {expected}; Pro: 20 USD month; Team: 50 USD month")


@pytest.mark.parametrize(
    "template",
    [
        "<div><p>Best for you</p><p>Save 20%</p><p>Limited offer</p><p>★</p><p>Trusted by many.</p><p>Try it now!</p>"
        "<h3>{}</h3><p>{}/mo</p>{}</div>",
        "<div class=has-tooltip><div class=tooltip-container><h3>{}</h3><p>{}/mo</p>{}</div></div>",
        "<div><button><span>{}</span><span>{}/mo</span></button>{}</div>",
        "<div><a href=/p>{}</a><p>{}/mo</p>{}</div>",
        "<div><h3>{}.</h3><p>{}/mo</p>{}</div>",
        "<div><h3>{}:</h3><p>{}/mo</p>{}</div>",
        "<div><h3>{}*</h3><p>{}/mo</p>{}</div>",
        "<div><div class=badge>{}</div><h3>Ship faster together</h3><p>{}/mo</p>{}</div>",
        "<figure><figcaption>{}</figcaption><p>{}/mo</p>{}</figure>",
        "<details><summary>{}</summary><p>{}/mo</p>{}</details>",
        "<table><tr><th>{}</th></tr><tr><td>{}/mo</td></tr><tr><td>{}</td></tr></table>",
        "<div><h3>{}</h3><p>{}/mo</p><div><h4>Premium support</h4><p>Contact us any time</p></div>"
        "<div><h4>Storage</h4><p>Free</p></div><div><h4>Team</h4><p>Custom</p></div>{}</div>",
        "<div><h3>{}</h3><div><span>Monthly</span><span>Yearly</span></div><p>{}/mo</p>{}</div>",
    ],
)
def test_busy_cards(template):
    expect(row(template.format("Starter", "$9", LIST), template.format("Pro", "$19", LIST)), TWO)


@pytest.mark.parametrize("tag", ["nav", "header", "footer", "dialog"])
def test_plans_inside_a_tag_that_was_never_closed(tag):
    expect(f"<{tag}>{'<a>Link</a>' * 9}{CARDS}", TWO)


def test_heads_in_one_row_and_lists_in_the_next():
    heads = "".join(
        f"<div><h3>{name}</h3><p>{price}/mo</p><a>Start</a></div>"
        for name, price in [("Starter", "$9"), ("Pro", "$19")]
    )
    page = row(row(heads), row(row(LIST), row(LIST)))
    assert {plan.features for plan in plans(page).values()} == {("Email support", "Shared boards")}


def test_a_highlighted_card_may_be_built_differently():
    special = f"<section><div>Popular</div><div><div><h2 class=big>Pro</h2></div><p>$19/mo</p>{LIST}</div></section>"
    page = row(card("Starter", "$9/mo"), special, card("Scale", "Contact us"))
    expect(page, f"{TWO}; Scale: contact")


def test_plans_in_groups_under_headings():
    page = "<h2>For individuals</h2>" + row(card("Free", "$0"), card("Oak", "$5/mo")) + "<h2>For business</h2>" + CARDS
    expect(page, f"Free: free; Oak: 5 USD month; {TWO}")


def test_each_plan_in_a_section_of_its_own():
    sections = (
        f"<section>{card(name, price)}</section><p>One.</p><p>Two.</p>" * 1 + "<p>More.</p>" * 20
        for name, price in [("Sprout", "$9/mo"), ("Oak", "$19/mo")]
    )
    expect("".join(sections), "Sprout: 9 USD month; Oak: 19 USD month")


@pytest.mark.parametrize(
    "other",
    [
        "<h2>Do more</h2>" + row(card("Extra storage", "$5/mo", ""), card("Dedicated IP", "$30/mo", "")),
        "<h2>Compute</h2><table><tr><th>Size<th>RAM<th>Price<tr><td>Starter<td>1 GB<td>$7/mo<tr>"
        "<td>Standard<td>2 GB<td>$25/mo"
        "<tr><td>Pro<td>4 GB<td>$85/mo<tr><td>Pro Max<td>8 GB<td>$175/mo</table>",
        "<h2>Support</h2>" + row(card("Standard support", "Free"), card("Premium support", "$500/mo")),
        "<h2>Programs</h2>"
        + row(card("Startups", "Apply for 50% off"), card("Students", "Free"), card("Nonprofits", "Contact us")),
        "<h2>Add-ons</h2><p>One.</p><p>Two.</p><p>Three.</p><p>Four.</p><p>Five.</p>"
        + row(card("Vault", "$5/mo"), card("Relay", "$9/mo")),
    ],
)
def test_later_cards_that_are_no_plans(other):
    expect(f"<section>{CARDS}</section><section>{other}</section>", TWO)


@pytest.mark.parametrize(
    "page",
    [
        row(card("Small", "$0.50<p>Input / 1M tokens</p>"), card("Large", "$3.00<p>Input / 1M tokens</p>")),
        "<p>Prices per 1M tokens.</p><table><tr><th>Model<th>Input<th>Output<tr><td>Lite<td>Free<td>Free<tr>"
        "<td>Pro<td>$2.00<td>$8.00"
        "<tr><td>Max<td>$5.00<td>$20.00</table>",
        "<table><tr><th>Size<th>Price per hour<tr><td>Basic<td>$0.10<tr><td>Pro<td>$0.40</table>",
        "<table><tr><th><th>Basic<th>Pro<tr><td>Price per GB<td>$0.10<td>$0.40</table>",
        row(card("Storage", "$0.02 per GB"), card("Ingress", "Free"), card("Static IP", "$2/mo")),
        row(*(card(name, "".join(f"<p>${n}.00</p>" for n in range(1, 9))) for name in ("Standard", "Flex"))),
        row(card("Lite", "输入：2元/百万tokens"), card("Pro", "输入：8元/百万tokens")),
    ],
)
def test_rate_cards_are_refused(page):
    expect(page, REFUSED)
    assert re.search("no plans|no price to watch|only one", read(page).refusal)
