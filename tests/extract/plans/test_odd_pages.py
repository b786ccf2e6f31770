"""Layouts that are read only when the usual ones fail, and the pages that must not be taken for them."""

import pytest

from tests.extract.plans.reading import LIST, REFUSED, card, cost, expect, expect_pro, plans, read, row
from tracker import rules
from tracker.model.reading import Options, Page

TREES = "Elm: 9 USD month; Oak: 19 USD month"
TIERS = "Starter: 9 USD month; Pro: 19 USD month"


def table(*rows):
    return "<table>" + "".join("<tr><td>" + text.replace("|", "<td>") for text in rows) + "</table>"


def cells(*texts):
    return row(*(f"<div>{text}</div>" for text in texts))


def pictured(alt, price):
    return f"<div><img src=a.png alt='{alt}'><p>{price}</p>{LIST}<a href=/go>Sign up</a></div>"


READ = {
    "prices above the names": (table("|$9/mo|$19/mo", "|Starter|Pro", "Sites|1|5", "Seats|2|9"), TIERS),
    "labelled prices above": (table("Per month|$9|$19", "Plan|Elm|Oak", "Sites|1|5", "Seats|2|9"), TREES),
    "prices above, in a grid": (row(cells("$9/mo", "$19/mo"), cells("Starter", "Pro"), cells(LIST, LIST)), TIERS),
    "names in pictures": (row(pictured("Elm", "$9/mo"), pictured("Oak logo", "$19/mo")), TREES),
    "rows under a period": (table("Size|Per month|Sites", "Elm|$9|1", "Oak|$19|5"), TREES),
    "rows with no corner": (table("|Sites|Monthly price", "Elm|1|$9", "Oak|5|$19"), TREES),
    "rows with the price first": (table("Price|Plan", "$9/mo|Elm", "$19/mo|Oak"), TREES),
    "rows in two tables": (table("Size|Per month", "Elm|$9") + table("Size|Per month", "Oak|$19"), TREES),
    "rows of licences": (table("Licence|Price", "Elm|$249", "Oak|$499"), "Elm: 249 USD; Oak: 499 USD"),
    "rows after cards": (
        row(card("Elm", "$90/mo"), card("Oak", "$190/mo"))
        + "<h2>At home</h2>"
        + table("Plan|Price|Sites", "Starter|$9/mo|1", "Pro|$19/mo|5"),
        f"Elm: 90 USD month; Oak: 190 USD month; {TIERS}",
    ),
    "a price only on a button": (
        "<a href=/go>Upgrade to Pro for $19/mo</a><p>Stop when you like.</p>"
        + table("Feature|Free|Pro", "Sites|1|5", "Seats|2|9", "Boards|3|30"),
        "Free: free; Pro: 19 USD month",
    ),
    "a card that is a button": (
        row(
            card("Elm", "$9/mo"),
            card("Oak", "$19/mo"),
            "<button class=card><h3>Yew</h3><p>Book a planning call</p><p>Many sites.</p><p>Many seats.</p></button>",
        ),
        f"{TREES}; Yew: contact",
    ),
    "a name that is a unit": (
        row(card("Elm", "$9/mo"), card("Oak", "$19/mo"), card("Per visit", "$2 / guide / visit")),
        f"{TREES}; Per visit: usage",
    ),
    "a low tier that is quoted": (
        row(card("Individual", "", LIST * 4, "Get a quote"), card("Elm", "$9/mo"), card("Oak", "$19/mo")),
        f"Individual: contact; {TREES}",
    ),
    "Hebrew": (
        row(card("חינמי", "חינם"), card("אלון", "$9 / חודש"), card("ארז", "$90 לשנה")),
        "חינמי: free; אלון: 9 USD month; ארז: 90 USD year annually",
    ),
}
LOOKALIKES = {
    "rivals": table("Tool|Per month", "Elm|$9", "Oak|$19"),
    "goods": table("Size|Price", "Elm|$9", "Oak|$19"),
    "a shop": row(card("Blue mug", "$12", "", "Add to cart"), card("Red mug", "$14", "", "Add to cart")),
    "machines": table("Size|Per hour|Per month", "Elm|$1|$700", "Oak|$2|$1400"),
    "a catalogue": table("Size|Per month", *(f"Oak {letter}|$9" for letter in "ABCDEFGHIJKLMN")),
    "extras": "<h2>Add-ons</h2>" + table("Size|Per month", "Elm|$9", "Oak|$19"),
    "prices above no names": table("Price|$9/mo|$19/mo", "Help|Email|Phone", "Sites|1|5"),
    "one picture on every card": row(pictured("Tick", "$9/mo"), pictured("Tick", "$19/mo")),
    "file names": row(pictured("elm.png", "$9/mo"), pictured("oak.png", "$19/mo")),
}
BLANKS = ["-- /mo", "— /mo", "$--.--", "-- €", "...", "{price}", "${price}/mo", "USD /month", "Loading price…"]


@pytest.mark.parametrize(("body", "expected"), READ.values(), ids=READ)
def test_an_odd_layout_is_read(body, expected):
    expect(body, expected)


@pytest.mark.parametrize("body", LOOKALIKES.values(), ids=LOOKALIKES)
def test_its_lookalike_is_refused(body):
    expect(body, REFUSED)


@pytest.mark.parametrize("blank", ["", "<span class=price></span>", *BLANKS])
def test_a_page_is_refused_if_its_one_price_is_blank(blank):
    result = read(row(card("Free", "$0"), card("Oak", blank), card("Enterprise", "", button="Contact sales")))
    assert "JavaScript" in result.refusal


@pytest.mark.parametrize("blank", BLANKS)
def test_a_blank_beside_prices_does_not_mean_contact_us(blank):
    result = read(row(card("Starter", "$9/mo"), card("Pro", "$19/mo"), card("Business", blank)))
    assert (list(result.items), result.complete) == (["starter", "pro"], False)


@pytest.mark.parametrize("mark", ["lang={}", "data-lang={}", "class=lang-{}"])
def test_cards_in_a_second_language_are_no_further_plans(mark):
    def both(english, french, price):
        return (
            f"<div {mark.format('en')}>{card(english, price)}</div><div {mark.format('fr')}>{card(french, price)}</div>"
        )

    expect(row(both("Starter", "Essentiel", "$9/mo"), both("Pro", "Professionnel", "$19/mo")), TIERS)


def test_plans_that_cost_the_same_are_all_kept():
    assert len(plans(row(card("Elm", "$9/mo"), card("Oak", "$9/mo")))) == 2


@pytest.mark.parametrize(("state", "expected"), [("", "9 USD month"), ("checked", "9 USD month annually")])
def test_a_switch_on_the_card_gives_its_terms_only_when_on(state, expected):
    switch = f"<label><input type=checkbox {state}><span>Annual billing</span></label>"
    expect_pro(f"<p>$9/mo</p>{switch}", expected)


def test_a_day_pass_is_no_hourly_rate():
    expect_pro("$15 / 24 hours", "15 USD")


def test_r_is_the_rand_on_a_south_african_page():
    body = row(card("Starter", "R90/mo"), card("Pro", "R 1 900/mo"))
    result = rules.read("plans", Page(f"<html lang=en-ZA><body>{body}".encode()), Options())
    assert [cost(plan) for plan in result.items.values()] == ["90 ZAR month", "1900 ZAR month"]
    assert read(body).refusal
