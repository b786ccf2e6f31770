"""Which line of a card is its name, when the name is not a usual one and other short lines stand around it."""

import pytest

from tests.extract.plans.reading import LIST, card, expect, plans, row

TREES = (("Oak", "Just exploring", "$9"), ("Elm", "Small teams", "$19"), ("Ash", "Serious scale", "$49"))


def cards(head):
    tops = (head.format(name=name, phrase=phrase) + f"<div>{price}/mo</div>" for name, phrase, price in TREES)
    return row(*(f"<div>{top}{LIST}<a href=/go>Get started</a></div>" for top in tops))


@pytest.mark.parametrize(
    "head",
    [
        "<p class=a>{phrase}</p><p class=b>{name}</p>",
        "<p class=a>{name}</p><p class=b>{phrase}</p>",
        "<h3>{name}</h3><h4>{phrase}</h4>",
        "<h6>{phrase}</h6><h3>{name}</h3>",
        "<p class=subtitle>{phrase}</p><p class='text-2xl'>{name}</p>",
        "<h3>{name}<span class=a>{phrase}</span></h3>",
        "<h3>{name} <span class=a>-20%</span></h3>",
        "<h3>Plan: {name}</h3>",
        "<p>2 months free</p><p>{name}</p>",
    ],
)
def test_a_name_is_told_from_the_phrases_around_it(head):
    expect(cards(head), "Oak: 9 USD month; Elm: 19 USD month; Ash: 49 USD month")


def test_one_word_set_apart_is_part_of_the_name():
    assert list(plans(row(card("Pro", "$9/mo"), card("Pro <b>Max</b>", "$19/mo")))) == ["pro", "pro max"]


def test_cards_side_by_side_are_named_in_one_type():
    free = f"<div class=card><p>Hello</p><h3>Free</h3>{LIST}<a href=/go>Get started</a></div>"
    expect(row(free, card("Oak", "$9/mo"), card("Elm", "$19/mo")), "Free: free; Oak: 9 USD month; Elm: 19 USD month")


def test_the_page_says_which_words_name_its_plans():
    oak = f"<div><p>Popular Kit</p><p>Oak</p><p>$9/mo</p>{LIST}<a href=/go>Choose Oak</a></div>"
    elm = f"<div><p>Bigger Kit</p><p>Elm</p><p>$19/mo</p>{LIST}<a href=/go>Choose Elm</a></div>"
    expect(row(oak, elm), "Oak: 9 USD month; Elm: 19 USD month")


@pytest.mark.parametrize(
    ("tag", "names"),
    [
        ("p", ("1 Agent", "3 Agents")),
        ("h3", ("User 1 year support", "Company 1 year support")),
        ("h3", ("Essai gratuit", "Licence à vie")),
        ("h3", ("월간", "연간")),
    ],
)
def test_what_stands_directly_above_a_price_names_it(tag, names):
    page = row(
        *(f"<div><{tag}>{name}</{tag}><p>$9/mo billed monthly</p>{LIST}<a href=/go>Buy</a></div>" for name in names)
    )
    expect(page, "; ".join(f"{name}: 9 USD month monthly" for name in names))


@pytest.mark.parametrize(("title", "name"), [("Personal - Free", "Personal"), ("$0 Free Trial", "Free Trial")])
def test_a_free_plan_may_be_named_and_priced_on_one_line(title, name):
    expect(row(card(title, ""), card("Team", "$9/mo")), f"{name}: free; Team: 9 USD month")


def test_a_slogan_or_a_number_does_not_outrank_the_name():
    tops = (
        "<p>FREE</p><h2>見る・整理する・切り抜く</h2><p>¥0</p>",
        "<p>PRO</p><h2>字幕・翻訳を制作へつなげる</h2><p>¥980/月</p>",
    )
    expect(row(*(f"<div>{top}{LIST}</div>" for top in tops)), "FREE: free; PRO: 980 JPY month")
    numbered = (
        f"<div><p class=title>No. {n}</p><h3>{name}</h3><p>$9/mo</p>{LIST}</div>"
        for n, name in enumerate(("Oak", "Elm"))
    )
    expect(row(*numbered), "Oak: 9 USD month; Elm: 9 USD month")


def test_free_is_the_name_under_a_phrase_and_above_a_zero():
    tops = (("Just exploring", "Free", "$0"), ("Growing fast", "Pro", "$9/mo"))
    page = row(*(f"<div><p class=a>{a}</p><p class=b>{b}</p><p>{c}</p>{LIST}</div>" for a, b, c in tops))
    expect(page, "Free: free; Pro: 9 USD month")
