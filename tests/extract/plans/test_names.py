"""Which line of a card is its name, when the name is not a usual one and other short lines stand around it."""

import pytest

from tests.extract.plans.reading import LIST, card, plans, row, summary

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
    assert summary(cards(head)) == "Oak: 9 USD month; Elm: 19 USD month; Ash: 49 USD month"


def test_one_word_set_apart_is_part_of_the_name():
    assert list(plans(row(card("Pro", "$9/mo"), card("Pro <b>Max</b>", "$19/mo")))) == ["pro", "pro max"]


def test_cards_side_by_side_are_named_in_one_type():
    free = f"<div class=card><p>Hello</p><h3>Free</h3>{LIST}<a href=/go>Get started</a></div>"
    assert list(plans(row(free, card("Oak", "$9/mo"), card("Elm", "$19/mo")))) == ["free", "oak", "elm"]


def test_the_page_says_which_words_name_its_plans():
    oak = f"<div><p>Popular Kit</p><p>Oak</p><p>$9/mo</p>{LIST}<a href=/go>Choose Oak</a></div>"
    elm = f"<div><p>Bigger Kit</p><p>Elm</p><p>$19/mo</p>{LIST}<a href=/go>Choose Elm</a></div>"
    assert list(plans(row(oak, elm))) == ["oak", "elm"]
