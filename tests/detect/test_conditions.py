"""A price or a line that keeps its place while its conditions change."""

import pytest

from tests.detect.pages import BUSINESS, PRO, card, findings, page, swapped, told, without


def priced(amounts, above="", below="", term="per month", title="Pricing"):
    plans = zip(("Starter", "Pro", "Business"), amounts, strict=True)
    cards = "".join(card(name, f"${amount} {term}", (f"{name} reports", "Exports")) for name, amount in plans)
    return f"<!doctype html><html lang=en><h1>{title}</h1>{above}<div>{cards}</div>{below}"


def tabs(chosen):
    buttons = (f"<button role=tab aria-selected={str(x == chosen).lower()}>{x}</button>" for x in ("Cloud", "On site"))
    return f"<div>{''.join(buttons)}</div>"


def menu(chosen):
    options = (f"<option {'selected' * (count == chosen)}>{count} contacts</option>" for count in (500, 900))
    return f"<select>{''.join(options)}</select>"


USUAL, LOWER = (10, 20, 40), (8, 16, 32)
SETTINGS = {
    "tab": ({"above": tabs("Cloud")}, {"above": tabs("On site")}),
    "menu": ({"above": menu(900)}, {"above": menu(500)}),
    "slider": ({"above": "<input type=range value=9>"}, {"above": "<input type=range value=5>"}),
    "footnote": ({}, {"below": "<p>*When paid annually</p>"}),
    "note": ({"below": "<p>All plans are billed monthly.</p>"}, {"below": "<p>All plans are billed annually.</p>"}),
    "discount": ({}, {"above": "<p>We have applied a 20% discount for your country.</p>"}),
    "audience": ({}, {"title": "Pricing for nonprofits"}),
    "toggle": ({}, {"above": "<div><button>Monthly</button><button>Yearly</button></div>"}),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_a_move_that_a_setting_or_a_note_may_explain_is_held(name):
    usual, other = SETTINGS[name]
    pages = priced(USUAL, **usual), priced(LOWER, **other)
    for old, new in (pages, pages[::-1]):
        assert [bool(found.review) for found in findings(old, new)] == [True] * 3


@pytest.mark.parametrize("name", SETTINGS)
def test_a_rise_under_the_same_setting_is_told(name):
    _, other = SETTINGS[name]
    assert told(priced(USUAL, **other), priced((10, 25, 40), **other)) == ["raised Pro from $20 to $25 a month, +25%"]


def test_an_introductory_price_in_a_footnote_is_a_promotion():
    new = priced(LOWER, below="<p>*Introductory price for the first 3 months.</p>")
    assert {found.type for found in findings(priced(USUAL), new)} == {"promotion_started"}


@pytest.mark.parametrize(
    ("old", "new", "held"),
    [
        ("$20 per month", "From $15 per month", True),
        ("$20 per month", "From $25 per month", False),
        ("$20 per site/month", "$6 per page/month", True),
        ("$20 / 5 users / month", "$40 / 10 users / month", True),
        ("$20 per user/month", "$25 per editor/month", False),
        ("$20 per site/month", "$25 per site/month", False),
    ],
)
def test_a_price_for_something_else_is_held(old, new, held):
    moves = (found for found in findings(page(price=old), page(price=new)) if found.type != "seats_changed")
    assert [bool(found.review) for found in moves] == [held]


def test_a_notice_that_names_the_coming_price_is_held():
    [notice] = told(page(), page(below="<p>Starting March 1, Pro will cost $25 per month.</p>"))
    assert notice.startswith("held: posted a notice")


def test_a_renamed_plan_that_keeps_its_features_has_its_rise_told():
    new = page((*PRO, "Dark mode"), 25).replace(">Pro<", ">Team<")
    assert "raised Team from $20 to $25 a month, +25%" in told(page(), new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Audit log", "Audit log (+$50/mo)"),
        ("Audit log", "Audit log at extra cost"),
        ("Audit log", "No audit log"),
        ("Audit log", "Audit log (Business only)"),
        ("Unlimited forms", "Unlimited forms (fair use: 500)"),
        ("99.9% uptime SLA", "99.5% uptime SLA"),
        ("3 sites and 10,000 visits", "3 sites and 5,000 visits"),
        ("100 GB storage", "50 GB of file space"),
    ],
)
def test_a_line_that_may_promise_less_is_held(old, new):
    [sentence] = [each for each in told(page((*PRO, old)), page((*PRO, new))) if old in each and new in each]
    assert sentence.startswith("held: ")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("5-minute checks", "1-minute checks"),
        ("Refresh rate: 60 min", "Refresh rate: 15 min"),
        ("Setup in 10 minutes", "Setup in 5 minutes"),
        ("Only 12 spots left", "Only 4 spots left"),
        ("Trusted by 12,000 teams", "Trusted by 11,500 teams"),
    ],
)
def test_a_smaller_figure_is_not_always_less(old, new):
    assert {found.type for found in findings(page((*PRO, old)), page((*PRO, new)))} <= {"limit_raised"}


def test_a_shorter_history_has_no_price_per_day():
    old, new = page((*PRO, "30-day history")), page((*PRO, "14-day history"))
    assert told(old, new) == ["cut a limit of Pro from “30-day history” to “14-day history”"]


@pytest.mark.parametrize(
    "rest",
    [
        "<nav><a href=/hooks>Webhooks</a></nav>",
        "<footer><ul><li><a href=/hooks>Webhooks</a></ul></footer>",
        "<h3>What are webhooks?</h3>",
    ],
)
def test_an_old_menu_or_question_does_not_hold_a_loss(rest):
    assert told(page(below=rest), page(without(PRO, "Webhooks"), below=rest)) == ["no longer lists “Webhooks” in Pro"]


def test_a_line_that_went_to_a_dearer_plan_was_not_reworded():
    assert told(page(), page(swapped(PRO, "Webhooks", "Dark mode"), business=(*BUSINESS, "Webhooks"))) == [
        "moved “Webhooks” from Pro to a dearer plan, Business ($50 a month)",
        "added “Dark mode” to Pro",
    ]


def test_a_common_word_in_a_new_line_elsewhere_does_not_hold_a_loss():
    old, new = page(("Custom domains", *PRO)), page((*PRO, "Custom reports", "Dark mode"))
    assert "no longer lists “Custom domains” in Pro" in told(old, new)


@pytest.mark.parametrize(
    ("sentence", "held"),
    [
        ("Invite a guest to any board, and keep your own account private.", False),
        ("From today guest accounts are managed in your workspace settings.", True),
    ],
)
def test_a_new_sentence_speaks_of_a_feature_only_where_its_words_stand_together(sentence, held):
    new = page(without(PRO, "Guest accounts"), below=f"<p>{sentence}</p>")
    assert [bool(found.review) for found in findings(page(), new)] == [held]


def test_what_another_limit_is_counted_by_is_not_still_offered():
    kept = (*PRO, "10 tasks per node")
    assert told(page(("25 nodes", *kept)), page(kept)) == ["no longer lists “25 nodes” in Pro"]


def test_a_single_user_is_one():
    [cut] = findings(page((*PRO, "Up to 5 users")), page((*PRO, "Single user")))
    assert (cut.type, cut.new.value, cut.review) == ("limit_cut", "1", "")


def test_cents_raised_after_a_spaced_euro_sign_are_read():
    old, new = (page(price=f"20&nbsp;€<sup>{cents}</sup> / mois").replace("$", "€") for cents in ("00", "90"))
    assert told(old, new) == ["raised Pro from €20 to €20.90 a month, +4.5%"]


@pytest.mark.parametrize("price", ["$20 / {} users / month", "$20 per month for {} users"])
def test_the_same_price_for_fewer_seats_is_told(price):
    assert told(page(price=price.format(5)), page(price=price.format(3))) == [
        "cut the seats included in Pro from 5 to 3"
    ]


@pytest.mark.parametrize(
    ("line", "drawback"),
    [
        ("Includes ads", True),
        ("Watermark on exports", True),
        ("Includes Acme branding", True),
        ("No API access", True),
        ("No ads", False),
        ("Custom watermarks", False),
        ("Ads manager", False),
    ],
)
def test_a_drawback_is_major_when_it_comes_and_minor_when_it_goes(line, drawback):
    pages = page(), page(pro=(*PRO, line))
    [came], [went] = findings(*pages), findings(*pages[::-1])
    assert (came.severity, went.severity) == (("major", "minor") if drawback else ("minor", "major"))


def test_a_plan_whose_name_repeats_is_told_with_its_product():
    def chat(price):
        cards = (card(name, f"${n} per month", (f"{n // 9} inboxes",)) for name, n in (("Starter", 9), ("Pro", price)))
        return page(above="<h2>Helpdesk</h2>", below=f"<h2>Chat</h2><div>{''.join(cards)}</div>")

    assert told(chat(30), chat(35)) == ["raised Pro from $30 to $35 a month, +16.7%, under “Chat”"]


def test_a_way_to_pay_that_goes_is_held_unless_a_toggle_may_hide_it():
    both, toggle = page(under="<p>or $200 per year</p>"), "<div><button>Monthly</button><button>Yearly</button></div>"
    assert told(both, page()) == ["held: no longer shows prices for paying by the year"]
    assert told(both, page(above=toggle)) == []
