"""A claim that something came or went, against the pages' own words. Each false one has a twin that is true."""

import re

import pytest
from msgspec.structs import replace

from tests.detect.pages import (
    BUSINESS,
    CROSS,
    PRO,
    ROWS,
    STARTER,
    TICK,
    bullets,
    card,
    findings,
    page,
    swapped,
    table,
    told,
    version,
    without,
)
from tracker.detect.compare import compare
from tracker.model.findings import Sides
from tracker.model.kinds import Policy
from tracker.model.reading import Page

LOST = "no longer lists “Guest accounts” in Pro"
RISE = "raised Pro from $20 to $24 a month, +20%"
LESS = without(PRO, "Guest accounts")


def test_a_loss_and_a_gain_say_what_was_checked():
    [loss], [gain] = findings(page(), page(LESS)), findings(page(LESS), page())
    assert (loss.summary, loss.review, gain.review) == (LOST, "", "")
    assert "newer page does not list “Guest accounts” for Pro" in loss.checked[0]
    assert "older page does not list" in gain.checked[0]


def test_a_feature_that_a_lesser_plan_takes_over_in_a_long_line_may_not_be_lost():
    long = "Guest accounts, " + "with many further words that no reader would take for the name of a feature, " * 4
    assert f"held: {LOST}" in told(page(), page(LESS, starter=(*STARTER, long)))
    assert LOST in told(page(), page(LESS, starter=(*STARTER, "No guest accounts")))
    assert LOST in told(page(), page(LESS, business=(*BUSINESS, long)))


def test_no_page_is_loaded_unless_there_is_a_claim():
    old, new = (replace(version(html), page=None) for html in (page(), page(price=24)))
    assert [found.summary for found in compare("plans", Sides.between(old, new, Policy())).findings] == [RISE]


def test_a_claim_is_held_if_its_page_cannot_be_read():
    old = replace(version(page()), page=lambda: Page(b""))
    [loss] = compare("plans", Sides.between(old, version(page(LESS)), Policy())).findings
    assert "could not be checked" in loss.review


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Themes", "Brand colours"),
        ("Themes", "<b>Your</b> look and feel"),
        ("Unlimited completions", "Unlimited engagements"),
        ("20 projects", "20 workspaces"),
        ("Webhooks", "Push events to any URL"),
    ],
)
def test_a_line_that_gives_way_to_another_is_held(old, new):
    reworded = swapped(PRO, old, new)
    assert [each[:5] for each in told(page(), page(reworded))] == ["held:"] * 2
    assert all(each[:5] == "held:" for each in told(page(), page(reworded[::-1])))
    moved = findings(page(), page((*without(PRO, old)[:3], new, without(PRO, old)[3])))
    assert all(each.review or (each.type, each.severity) == ("plan_repackaged", "minor") for each in moved)


def test_a_line_that_goes_while_another_comes_elsewhere_is_told_as_just_that():
    assert told(page(), page(("Dark mode", *LESS))) == [
        "replaced “Guest accounts” with “Dark mode” in the feature list of Pro"
    ]


def test_a_loss_is_told_beside_a_rewording_or_a_gain_elsewhere():
    assert LOST in told(page(), page(swapped(LESS, "Themes", "Brand colours")))
    assert LOST in told(page(), page(("Dark mode", "Exports", *LESS)))


def test_a_lower_grade_is_no_rewording():
    assert "no longer lists “Priority support” in Pro" in told(
        page((*PRO, "Priority support")), page((*PRO, "Standard support"))
    )


def test_a_rewritten_list_is_one_change():
    new = page(("20 projects", "Work faster", "Look good"))
    assert told(page(), new) == [
        "rewrote the feature list of Pro: "
        "4 lines are gone (“Guest accounts”, “Themes”, “Unlimited completions”, …) and 2 are new"
    ]
    assert told(page(), new.replace("Pro<", "Premium<")) == [
        "replaced Pro ($20 a month) with Premium ($20 a month): features rewritten"
    ]


@pytest.mark.parametrize(
    "below",
    [
        table(ROWS | {"Guest accounts": (CROSS, TICK, TICK)}),
        table(ROWS | {"Guest user accounts": ("—", "Yes", "Yes")}),
        table(ROWS | {"Guest accounts": ("0", "10", "Unlimited")}),
    ],
)
def test_a_bullet_that_is_still_in_its_column_is_not_lost(below):
    assert told(page(below=below), page(LESS, below=below)) == told(page(LESS, below=below), page(below=below)) == []
    assert told(page(below=below), page(without(LESS, "Themes"), below=below)) == ["no longer lists “Themes” in Pro"]


def test_a_bullet_that_leaves_both_card_and_column_is_told_once():
    old, new = (table(ROWS | {"Accounts for guests": (CROSS, cell, CROSS)}) for cell in (TICK, CROSS))
    assert told(page(below=old), page(LESS, below=new)) == [LOST]


def test_a_card_that_contradicts_its_column_is_held():
    old, new = (table(ROWS | {"Guest accounts": (CROSS, cell, CROSS)}) for cell in (TICK, CROSS))
    assert told(page(below=old), page(below=new)) == [f"held: {LOST}"]


@pytest.mark.parametrize(
    "below",
    [
        f"<h2>All plans include</h2>{bullets(['Guest accounts', 'Backups'])}",
        "<p>Every plan comes with guest accounts and backups.</p>",
    ],
)
def test_a_bullet_that_moves_below_the_cards_is_not_lost(below):
    assert told(page(), page(LESS, below=below)) == told(page(LESS, below=below), page()) == []


def test_the_words_may_stay_on_another_card_or_in_an_old_answer():
    faq = "<h2>Questions</h2><p>You can invite clients with guest accounts, which never count towards your bill.</p>"
    assert told(page(below=faq), page(LESS, below=faq)) == [LOST]
    both = (*STARTER, "Guest accounts")
    assert told(page(starter=both), page(LESS, starter=both)) == [LOST]


@pytest.mark.parametrize(
    "bullet",
    [
        "<li><s>Guest accounts</s></li>",
        f"<li>{CROSS} Guest accounts</li>",
        "✗ Guest accounts",
        "Guest accounts (add-on)",
    ],
)
def test_a_bullet_that_is_crossed_out_is_lost(bullet):
    assert told(page(), page(swapped(PRO, "Guest accounts", bullet))) == [LOST]


@pytest.mark.parametrize(
    "heading",
    ["<h4>Featured add-ons</h4>", "<p>Optional extras:</p>", "<div><b>Add-ons</b></div>", "<p>Available add-ons</p>"],
)
def test_add_ons_within_a_card_are_no_features(heading):
    extras = page(more=heading + bullets(["Code assistant", "Secret scanner"]))
    assert told(page(), extras) == told(extras, page()) == []
    assert told(extras, page(LESS, more=heading + bullets(["Code assistant", "Guest accounts"]))) == [LOST]


def folded(pro, price=20, button="<button>See all features</button>"):
    return page(pro[:2], price, starter=STARTER[:2], business=BUSINESS[:2]).replace("</ul>", f"</ul>{button}")


@pytest.mark.parametrize(
    "button", ["<button>See all features</button>", "<a href=#>Show more ↓</a>", "<span>+ 3 more</span>"]
)
def test_lists_that_fold_away_are_no_news(button):
    assert told(page(), folded(PRO, 20, button)) == told(folded(PRO, 20, button), page()) == []
    assert told(page(), folded(PRO, 24, button)) == [RISE]
    assert told(page(), folded(("10 projects", "Themes"), 20, button))[0].startswith("cut a limit of Pro")


@pytest.mark.parametrize(
    "behind",
    [
        "<button>See all features</button><div hidden>{}</div>",
        "<details><summary>See all features</summary>{}</details>",
        "<button>See all features</button><dialog>{}</dialog>",
    ],
)
def test_a_loss_is_seen_behind_a_fold_that_holds_the_rest(behind):
    assert told(page(), page(PRO[:2], more=behind.format(bullets(PRO[2:])))) == []
    assert told(page(), page(PRO[:2], more=behind.format(bullets(LESS[2:])))) == [LOST]


def test_lists_that_mostly_vanish_are_held_and_hide_no_rise():
    news = told(page(), page(PRO[:1], 24, starter=STARTER[:1], business=BUSINESS[:1]))
    assert news[1:] and [each for each in news if not each.startswith("held")] == [RISE]


@pytest.mark.parametrize(
    ("term", "note"),
    [
        ("per month", "<p>All prices are per user.</p>"),
        ("/mo", "<div><small>Billed per seat</small></div>"),
        ("", "<p>Prices shown per user, per month</p>"),
    ],
)
def test_per_user_may_move_to_a_note(term, note):
    old = page(term="per user per month")
    assert told(old, page(term=term, above=note)) == told(page(term=term, below=note), old) == []
    assert told(old, page(price=24, term=term, above=note)) == ["raised Pro from $20 to $24 per seat a month, +20%"]


def test_a_change_to_flat_prices_is_told_unless_the_page_still_speaks_of_seats():
    old, note = page(term="per user per month"), "<p>We charge per user, so you pay only for those who sign in.</p>"
    assert "no longer charges for Pro per seat" in told(old, page(above="<p>No per-user fees</p>"))
    assert "held: no longer charges for Pro per seat" in told(old, page(above=note))


def quotas(*sizes):
    starter, pro, business = ((f"{size} GB storage", "Backups") if size else ("Backups",) for size in sizes)
    return page(pro, starter=starter, business=business)


@pytest.mark.parametrize(
    "blank",
    [
        quotas("0", "undefined", "0"),
        quotas("0", "0", "0"),
        quotas("5", "0", "80"),
        quotas("NaN", "{{ quota }}", "${size}"),
        quotas(5, 20, 80).replace("20 GB storage", "!{proQuota}"),
    ],
)
def test_quotas_that_a_script_has_not_filled_in_are_no_news(blank, market):
    assert told(quotas(5, 20, 80), blank) == told(blank, quotas(5, 20, 80)) == []
    market.crawl(quotas(5, 20, 80), blank, quotas(5, 10, 80), quotas(5, 10, 80))
    assert [(c["status"], c["old"]["text"]) for c in market.changes()] == [("confirmed", "20 GB storage")]


def test_a_quota_may_really_fall_to_nothing():
    assert told(quotas(5, 20, 80), quotas("0", 20, 80)) == [
        "cut a limit of Starter from “5 GB storage” to “0 GB storage”"
    ]


def test_a_shorter_trial_is_a_cut():
    old, new = (page(more=f"<a href=/try>Start your {days}-day free trial</a>") for days in (30, 14))
    assert told(old, new) == ["cut a limit of Pro from “30-day free trial” to “14-day free trial”"]
    assert told(old, page()) == []


@pytest.mark.parametrize(
    "line", ["Billed as {year} a year", "{year} USD paid upfront", "Save {year}% on extras", "Price per user: {month}"]
)
def test_a_line_that_restates_a_rise_is_not_told_again(line):
    old, new = (page((*PRO, line.format(month=price, year=12 * price)), price) for price in (20, 24))
    assert [each for each in told(old, new) if not each.startswith("held")] == [RISE]


def test_a_limit_that_moves_with_the_price_is_told():
    assert len(told(page(), page(swapped(PRO, "20 projects", "24 projects"), 24))) == 2


AGENCY = card("Agency", "$90 per month", ("Client portals", "White label"))
FOUR = page().replace("</div></div>", f"</div>{AGENCY}</div>")


def test_a_plan_comes_and_goes_with_its_name():
    assert told(FOUR, page()) == ["removed the plan Agency ($90 a month)"]
    assert told(page(), FOUR) == ["added the plan Agency ($90 a month)"]
    menu = "<a href=/agency>Agency</a>"
    assert told(FOUR + menu, page() + menu) == ["removed the plan Agency ($90 a month)"]


def test_a_plan_that_the_reader_missed_is_remembered():
    whole = version(FOUR)
    missed = replace(whole, snapshot=replace(whole.snapshot, items=version(page()).snapshot.items))
    gone, come = (compare("plans", Sides.between(*sides, Policy())) for sides in ((whole, missed), (missed, whole)))
    assert gone.findings == come.findings == ()
    assert [(hold.fact.item, hold.why) for hold in gone.holds] == [("agency", "unseen")]


def test_a_plan_that_moves_into_a_sentence_or_may_be_renamed_is_held():
    assert told(FOUR, page(below="<p>Ask about our Agency plan.</p>")) == [
        "held: removed the plan Agency ($90 a month)"
    ]
    old, new = (
        FOUR.replace(AGENCY, card(name, "Contact us", lines))
        for name, lines in (("Agency", ["A b"]), ("Custom", ["C d"]))
    )
    assert [each[:5] for each in told(old, new)] == ["held:"] * 2


def test_a_free_plan_that_was_offered_in_a_sentence_is_not_surely_new():
    new = FOUR.replace(AGENCY, card("Sprout", "Free", ["1 project", "Forum"]))
    assert told(page(), new) == ["added the plan Sprout (free)"]
    assert told(page(below="<p>Or stay on our free plan.</p>"), new) == ["held: added the plan Sprout (free)"]


def test_where_plans_come_or_go_a_line_that_gave_way_is_told_in_its_words():
    assert set(told(FOUR, page(swapped(PRO, "Themes", "Brand colours")))) == {
        "removed the plan Agency ($90 a month)",
        "replaced “Themes” with “Brand colours” in the feature list of Pro",
    }


def test_a_zero_under_the_name_free_is_no_placeholder():
    new = page(price=4).replace("Starter", "Free").replace("$8", "$0")
    assert "made Starter free; it cost $8 a month" in told(page(), new)


def test_a_held_rewording_stays_held_from_run_to_run(market):
    reworded = page(swapped(LESS, "Themes", "Brand colours"))
    market.crawl(page(), reworded, reworded, reworded)
    assert sorted((c["status"], c["old"] or c["new"]) for c in market.changes()) == [
        ("confirmed", "Guest accounts"),
        ("pending", "Brand colours"),
        ("pending", "Themes"),
    ]
    market.check()


def test_a_price_by_the_week_is_not_said_to_be_for_the_year_that_it_is_billed_by():
    [rise] = told(*(page(price=price, term="/week, billed annually") for price in (20, 24)))
    assert "$20 to $24" in rise
    assert "a year" not in rise
    other_side = told(page(price=5, term="/week, billed annually"), page(price=7, term="/week, billed monthly"))
    assert all(each.startswith("held: ") for each in other_side)


def test_a_price_by_the_day_is_not_compared_with_one_by_the_week():
    assert told(page(price="$2 per day"), page(price="$9 per week"))[0].startswith("held: ")


def test_a_name_that_is_spelled_out_hides_no_rise():
    new = page(("Quite", "Other lines"), 24).replace(">Pro<", ">Professional<")
    assert "raised Professional from $20 to $24 a month, +20%" in told(page(), new)


def test_a_limit_is_followed_from_a_card_into_a_table():
    def columns(projects):
        prices = tuple(f"${amount} per month" for amount in (8, 20, 50))
        return "<h1>Pricing</h1>" + table({"Price": prices, "Projects": ("3", projects, "Unlimited"), **ROWS})

    assert told(page(), columns("20")) == []
    assert told(page(), columns("15"))[0].startswith("cut a limit of Pro from “20 projects” to “Projects: 15”")


def test_the_usual_price_of_an_introductory_offer_may_be_said_twice():
    old, new = (f"<del>${n}</del> $9/mo</p><p>for your first 3 months, then ${n}/mo" for n in (20, 24))
    assert told(page(price=old), page(price=new)) == [RISE]


@pytest.mark.parametrize(
    ("factor", "term", "held"),
    [(1.25, "per month", True), (2, "per month", False), (1.5, "/mo, billed annually", False)],
)
def test_a_rise_of_every_plan_is_held_only_if_a_toggle_could_have_made_it(factor, term, held):
    toggle = "<div><button>Monthly</button><button>Yearly</button></div>"
    new = re.sub(r"\$(\d+)", lambda price: f"${int(price[1]) * factor:.2f}", page(above=toggle, term=term))
    assert [each.startswith("held: ") for each in told(page(), new)] == [held] * 3


def test_a_rate_that_moves_by_the_same_share_as_a_plan_of_its_name_is_not_silent():
    def priced(price, title, rate):
        return page(price=price, below=f"<h2>{title}</h2><div><h4>Pro</h4><b>${rate}/GB</b></div>")

    old, new = version(priced(20, "Mobile", 2)), version(priced(25, "Roaming", "2.50"))
    assert "2.50" in str(compare("plans", Sides.between(old, new, Policy(rates=True))).findings)
