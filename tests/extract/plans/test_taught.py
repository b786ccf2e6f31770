"""The setting `plans`, and what the reader says where it is unsure."""

import re

import pytest

from tests.extract.plans.reading import LIST, card, plans, pro, read, row, summary
from tests.extract.plans.test_reader import offers
from tracker import rules
from tracker.extract.plans.weights import WEIGHTS
from tracker.model.kinds import Policy

CARDS = row(card("Hobby", "$0"), card("Pro", "$19/mo"), card("Enterprise", "Custom"))
NAMES = ("Hobby", "Pro", "Enterprise")


def test_only_the_named_plans_are_read_and_the_others_are_noted():
    reading = read(CARDS, plans=("Pro", "Enterprise"))
    assert list(reading.items) == ["pro", "enterprise"]
    assert reading.notes == ("Hobby looks like a plan, and is not named under `plans`",)


def test_names_find_what_the_reader_would_leave_out():
    page = CARDS + "<h2>Add-ons</h2>" + row(card("Storage", "$5/mo", ""), card("Backups", "$7/mo", ""))
    assert "storage" not in plans(page)
    assert summary(page, plans=("Storage", "Backups")) == "Storage: 5 USD month; Backups: 7 USD month"


def test_a_name_settles_which_line_of_a_card_is_its_name():
    tops = (("Just exploring", "Oak", "$9"), ("Growing fast", "Elm", "$19"))
    page = row(*(f"<div><p>{a}</p><h3>{b}</h3><p>{c}/mo</p>{LIST}</div>" for a, b, c in tops))
    assert list(plans(page, plans=("Just exploring", "Growing fast"))) == ["just exploring", "growing fast"]


@pytest.mark.parametrize(
    "title",
    ["PRO PLUS", "Pro Plus plan", "✨ Pro Plus (for teams)", "Pro<br>Plus", "Pro Plus<i>Hot!</i>", "Pro Plus – $19/mo"],
)
def test_a_name_keeps_the_operators_spelling(title):
    page = row(card("Hobby", "$0"), card(title, "$19/mo"))
    assert summary(page, plans=("Hobby", "Pro Plus")) == "Hobby: free; Pro Plus: 19 USD month"


@pytest.mark.parametrize(
    "redesign",
    [
        "<table><tr><td><th>Hobby<th>Pro<th>Enterprise<tr><td>Price<td>$0<td>$19/mo<td>Custom</table>",
        "<table><tr><th>Name<th>Price<tr><td>Hobby<td>$0<tr><td>Pro<td>$19/mo<tr><td>Enterprise<td>Custom</table>",
        "<h2>Hobby</h2><p>Free forever</p><h2>Pro</h2><p>It costs $19 a month.</p><h2>Enterprise</h2><p>Contact us</p>",
    ],
)
def test_names_survive_a_redesign(redesign):
    assert summary(redesign, plans=NAMES) == summary(CARDS, plans=NAMES)


def test_a_name_that_has_left_the_page_is_a_removal_though_a_link_still_has_it():
    page = row(card("Pro", "$19/mo")) + "<div><a href=/e>Enterprise</a><a href=/c>Contact us</a></div>"
    reading = read(page, plans=("Pro", "Enterprise"))
    assert (list(reading.items), reading.complete) == (["pro"], True)
    assert reading.notes == ("Enterprise is named under `plans`, and has no card",)
    findings = rules.compare("plans", plans(CARDS, plans=("Pro", "Enterprise")), reading.items, Policy()).findings
    assert [(finding.type, finding.subject) for finding in findings] == [("plan_removed", "Enterprise")]


def test_a_page_with_none_of_the_names_is_refused():
    assert "none of the names under `plans`" in read(CARDS, plans=("Oak", "Elm")).refusal


def test_structured_data_is_held_to_the_names_too():
    assert list(plans(offers(("Oak", 5), ("Elm", 9), ("Ash", 19)), plans=("Oak", "Ash"))) == ["oak", "ash"]


def test_a_plain_page_raises_no_doubt():
    assert [plan.doubts for plan in plans(CARDS).values()] == [(), (), ()]


def test_an_amount_that_no_term_explains_is_a_doubt():
    assert pro("<p>$20/mo</p><p>$30/mo</p>").doubts
    assert pro("<p>$20/mo</p><p>$16/mo billed annually</p>").doubts == ()


@pytest.mark.parametrize(
    ("base", "doubts"),
    [(0.3, {"Oak": ("it may be no plan",)}), (-0.3, {"Enterprise": ("“Oak” may be a plan too",)})],
)
def test_a_narrow_choice_is_a_doubt_on_the_plan_that_it_concerns_until_names_settle_it(monkeypatch, base, doubts):
    monkeypatch.setitem(WEIGHTS, "further plan", {"base": base})
    page = f"{CARDS}<h2>Also</h2><section><div>{card('Oak', '$90/mo')}<p>A note.</p></div></section>".replace(
        "<h3>Oak</h3>", "<h4>Oak</h4>"
    )
    assert {plan.name: plan.doubts for plan in plans(page).values() if plan.doubts} == doubts
    assert not any(plan.doubts for plan in plans(page, plans=(*NAMES, "Oak")).values())


def test_a_narrow_choice_of_name_is_a_doubt(monkeypatch):
    monkeypatch.setitem(WEIGHTS, "name", {"base": 4, "its twins say the same": -9})
    tops = (("Oak", "Acorn", "$9"), ("Elm", "Samara", "$19"))
    page = row(*(card(name, f"<p>{other}</p><p>{price}/mo</p>") for name, other, price in tops))
    assert plans(page)["oak"].doubts == ("its name may be “Acorn”",)


@pytest.mark.parametrize("choice", ["its name", "its card", "a plan", "19 as its price"])
def test_the_explanation_gives_the_features_that_decided_each_choice(choice):
    (line,) = [line for line in read(CARDS).explanation if line.startswith(f"Pro: {choice} ")]
    features = re.findall(r"(?:\(|, )([^(]+?) [+-]\d", line)
    assert features and set(features) <= {name for table in WEIGHTS.values() for name in table}
